/* Start-up code at address 0, with labels that have no size. */
	.section .text.reset, "ax"
	.globl _start
_start:	nop
	nop
	bl tick
hang:	b hang
