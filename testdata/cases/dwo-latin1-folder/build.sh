#!/bin/sh
# The .dwo file lies where the binary says, in a folder whose name is Latin-1, not UTF-8. Right: the first
# byte of work is leaf (main.c:4) inlined in work (main.c:8). Known from main.c; llvm-symbolizer
# agrees.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
folder=$(printf 'caf\351')
mkdir -p "$folder"
(cd "$folder" && gcc -g -gsplit-dwarf -O2 -c "$src/main.c" && gcc main.o -o ../binary)
