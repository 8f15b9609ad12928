        .macro function name
        .globl \name
        .type \name, @function
\name:  .fill 4, 1, 0x90
        .size \name, . - \name
        .endm

        .text
        function low
        function between
        function high
        function above

        .macro set_address address
        .byte 0, 9, 2
        .quad \address
        .endm

        # advance_line, then copy
        .macro row step
        .byte 3
        .sleb128 \step
        .byte 1
        .endm

        .macro end_sequence address
        set_address \address
        .byte 0, 1, 1
        .endm

        .section .debug_line
        .long 3f - 1f
1:      .short 3
        .long 2f - 0f
0:      .byte 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0
        .asciz "moved.c"
        .byte 0, 0, 0, 0
2:      set_address high
        row 19
        set_address high+2
        row 1
        set_address low
        row -11
        set_address low+3
        row 2
        set_address low+1
        row -1
        end_sequence low+2
        # Discarded code, which a linker moved to -1. Its next row wraps around onto live code.
        set_address -1
        row 98
        set_address between
        row 1
        end_sequence between+4
3:
