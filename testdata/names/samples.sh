#!/bin/sh
# Builds files whose names are not in a symbol table of their own. Each folder in $1 gets a file named binary.
set -eu
source=$(cd "$(dirname "$0")" && pwd)/exports.c
# The damage tests ask for a function of this name.
asked=_ZN8geometry5otherEi
cd "$1"
mkdir -p no-sections pe-exports descriptors

clang -O1 -shared -fPIC -nostdlib -fuse-ld=lld -Wl,--hash-style=gnu -Dleaf=$asked "$source" -o no-sections/binary
llvm-objcopy --strip-sections no-sections/binary

clang -c -O1 --target=x86_64-w64-mingw32 -Dleaf=$asked "$source" -o exports.o
lld-link /dll /noentry /noimplib exports.o /out:pe-exports/binary

clang -c -O1 -g -fPIC --target=powerpc64-linux-gnu -mabi=elfv1 -Dleaf=$asked "$source" -o exports.o
powerpc64-linux-gnu-ld -shared -z max-page-size=4096 exports.o -o descriptors/binary
rm exports.o
cd descriptors
powerpc64-linux-gnu-objcopy --only-keep-debug binary binary.debug
powerpc64-linux-gnu-objcopy --strip-all --add-gnu-debuglink=binary.debug binary
