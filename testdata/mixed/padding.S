/* A unit with no entries but its root, which makes .debug_info large enough to be left on disk. */
#ifndef NAME_LENGTH
#define NAME_LENGTH 1
#endif
    .section .debug_abbrev
.Labbreviations:
    .byte 1, 0x11, 0        /* a compile unit with no children */
    .byte 0x03, 0x08, 0, 0  /* its name, in place */
    .byte 0

    .section .debug_info
    .long 2f - 1f
1:  .short 4
    .long .Labbreviations
    .byte 8, 1
    .fill NAME_LENGTH, 1, 'n'
    .fill 9 << 20
2:

    .section .note.GNU-stack, "", @progbits
