        .macro function name, line
        .type \name, @function
\name:  .loc 1 \line
        nop
        .loc 1 \line+1
        ret
        .size \name, . - \name
        .endm

        .file 1 "stray.c"
        .text
        .globl inside
        function inside, 10
        function after, 20

        .section .between, "ax"
        .type between, @function
between: ret
        .size between, . - between

        .section .apart, "ax"
        function apart, 30

        .section .claimed, "ax"
        function claimed, 40
.Lclaimed_end:

        .section .debug_abbrev
        # A compile unit with no children: stmt_list, low_pc and high_pc.
        .byte 1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x01, 0, 0
        # The same without stmt_list.
        .byte 2, 0x11, 0, 0x11, 0x01, 0x12, 0x01, 0, 0, 0

        .section .debug_info
        .long 2f - 1f
1:      .short 4
        .long .debug_abbrev
        .byte 8, 1
        .long .debug_line
        .quad inside, after
2:
        # A unit that states the addresses of the other's last function, and has no rows.
        .long 2f - 1f
1:      .short 4
        .long .debug_abbrev
        .byte 8, 2
        .quad claimed, .Lclaimed_end
2:
        .section .debug_line
