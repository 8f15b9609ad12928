        .file 1 "split.c"
        .text
        .globl work
        .type work, @function
work:
        .irp line, 6, 2, 8, 2, 9
        .loc 1 \line
        nop
        .endr
        .size work, . - work

        .section .debug_rnglists
        # Another unit's table, which is empty.
        .long 8
        .short 5
        .byte 8, 0
        .long 0

        .long 2f - 1f
1:      .short 5
        .byte 8, 0
        .long 2
.Lbase: .long .Lwork - .Lbase, .Lleaf - .Lbase
        .macro start_length start, length
        .byte 7
        .quad \start
        .uleb128 \length
        .endm
.Lwork: start_length work, 5
        .byte 0
.Lleaf: start_length work+1, 1
        start_length work+3, 1
        .byte 0
2:
        .section .debug_abbrev
        # The skeleton: stmt_list, ranges, dwo_name and rnglists_base.
        .byte 1, 0x4a, 0, 0x10, 0x17, 0x55, 0x17, 0x76, 0x08, 0x74, 0x17, 0, 0, 0

        .macro unit type, abbreviations
        .long 2f - 1f
1:      .short 5
        .byte \type, 8
        .long \abbreviations
        .quad 0x1234
        .endm

        .section .debug_info
        unit 4, .debug_abbrev
        .byte 1
        .long .debug_line, .Lwork
        .asciz "split.dwo"
        .long .Lbase
2:
        .section .debug_abbrev.dwo, "e"
        .byte 1, 0x11, 1, 0, 0
        # A function: name, and ranges by index. A call: the same, call_file and call_line.
        .byte 2, 0x2e, 1, 0x03, 0x08, 0x55, 0x23, 0, 0
        .byte 3, 0x1d, 0, 0x03, 0x08, 0x55, 0x23, 0x58, 0x0b, 0x59, 0x0b, 0, 0, 0

        .section .debug_info.dwo, "e"
        unit 5, 0
        .byte 1, 2
        .asciz "work"
        .byte 0, 3
        .asciz "leaf"
        .byte 1, 1, 7, 0, 0
2:
        .section .debug_line
