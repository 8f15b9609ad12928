#!/bin/sh
# Zig's own backend gives an inlined call a line and a column but no DW_AT_call_file. Here clang's attribute is renamed to
# one that means nothing, and in bare so is DW_AT_decl_file. Right: leaf (leaf.h:2) inlined in middle (middle.h:5)
# inlined in work (main.c:5), since each call is written in its caller's file.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
clang -g -O2 -S "$src/main.c"
sed '/DW_AT_call_file$/s/\.byte[[:space:]]*88/.byte 90/' main.s >binary.s
sed '/DW_AT_decl_file$/s/\.byte[[:space:]]*58/.byte 91/' binary.s >bare.s
clang binary.s -o binary
clang bare.s -o bare
