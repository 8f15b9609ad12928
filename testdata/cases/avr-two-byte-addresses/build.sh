#!/bin/sh
# clang gives AVR units two-byte addresses inside a 32-bit ELF file. Right: the first byte of work is
# leaf (main.c:4) inlined in work (main.c:8). Known from main.c; llvm-symbolizer agrees.
# In larger, the first byte of work is larger.c:9, known the same way.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
clang --target=avr -mmcu=atmega328p -w -g -Os -c "$src/main.c" -o main.o
ld.lld -e main -Ttext=0x100 -Tbss=0x800100 --defsym=__do_clear_bss=0 main.o -o binary
clang --target=avr -mmcu=atmega328p -w -g -Os -c "$src/larger.c" -o larger.o
ld.lld -e main -Ttext=0x100 -Tbss=0x800100 --defsym=__do_clear_bss=0 larger.o -o larger
