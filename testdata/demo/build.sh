#!/bin/sh
# The first instruction of restart is store (demo.c:2), inlined in reset (6), inlined in restart (12).
# Its address goes to the file "addresses".
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
cp "$src/demo.c" .
cc -g -O2 -fcf-protection=none -fdebug-prefix-map="$(pwd)"=/src demo.c -o binary
nm binary | sed -n 's/^0*\([0-9a-f]*\) T restart$/0x\1/p' >addresses
