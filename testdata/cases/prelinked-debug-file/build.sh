#!/bin/sh
# prelink moves a library to a new base and keeps its build id, while the debug file stays at base 0.
# Debian no longer has prelink, so one object is linked twice with one build id. Right: the first byte
# of work is leaf (main.c:4) inlined in work (main.c:8). Known from main.c; eu-addr2line agrees, and gdb
# gives line 4.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
gcc -g -O2 -fPIC -c "$src/main.c"
id=-Wl,--build-id=0x00112233445566778899aabbccddeeff00112233
gcc -shared $id main.o -o unmoved.so
objcopy --only-keep-debug unmoved.so binary.debug
gcc -shared $id -s -Wl,-Ttext-segment=0x3000000 main.o -o binary
objcopy --add-gnu-debuglink=binary.debug binary
rm main.o unmoved.so
