/* 19 MiB of units with no entries but their roots. A little noise keeps their compression plausible. */
    .section .debug_abbrev
.Labbreviations:
    .byte 1, 0x11, 0, 0, 0  /* a compile unit with no children and no attributes */
    .byte 0

    .section .debug_info
    .set .Lnoise, 1
    .rept 152
    .long 8 + 64 * 4 + (1 << 17)
    .short 4
    .long .Labbreviations
    .byte 8, 1
    .rept 64
    .set .Lnoise, (.Lnoise * 48271) % 0x7fffffff
    .long .Lnoise
    .endr
    .fill 1 << 17
    .endr

    .section .note.GNU-stack, "", @progbits
