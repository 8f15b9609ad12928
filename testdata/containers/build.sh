#!/bin/sh
# Builds testdata/mixed in every container and packaging that is read. Each folder in $1 gets a file named binary, and
# whatever that needs beside it.
set -eu
sources=$(cd "$(dirname "$0")/../mixed" && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)

# objects FOLDER COMPILER...: moves into the folder, and compiles there.
objects() {
    mkdir -p "$out/$1"
    cd "$out/$1"
    shift
    "$@" -O2 -fno-exceptions -c "$sources/shapes.cc" "$sources/other.cc"
}
linked() {
    objects "$@"
    g++ shapes.o other.o -o binary
}

linked dwarf5 g++ -g3 -gpubnames
linked dwarf3 g++ -gdwarf-3
linked types g++ -gdwarf-4 -fdebug-types-section
linked dwarf64 clang++-19 -gdwarf-5 -gdwarf64 -gpubnames
for method in zlib zlib-gnu zstd; do
    linked $method clang++-19 -g
    objcopy --compress-debug-sections=$method binary
done
linked separate g++ -g
objcopy --only-keep-debug binary binary.debug
objcopy --strip-all --add-gnu-debuglink=binary.debug binary
linked mini g++ -g0
xz <binary >symbols.o
objcopy --strip-all --add-section .gnu_debugdata=symbols.o binary
linked dwz g++ -g
cp binary twin.o
dwz -m shared -M shared binary twin.o
linked dwo4 g++ -gdwarf-4 -gsplit-dwarf
linked dwp clang++-19 -g -gsplit-dwarf
llvm-dwp-19 ./*.dwo -o binary.dwp
rm ./*.dwo
objects big-endian clang++-19 --target=powerpc-linux-gnu -g
ld.lld-19 --unresolved-symbols=ignore-all -e main shapes.o other.o -o binary
for target in x86_64 riscv64 aarch64; do
    objects "object-$target" clang++-19 --target=$target-linux-gnu -g -ffunction-sections
    mv shapes.o binary
done
objects mach-o clang++-19 --target=arm64-apple-macos11 -g
ld64.lld-19 -platform_version macos 11 11 -undefined dynamic_lookup -arch arm64 shapes.o other.o -o binary
dsymutil-19 binary
mkdir -p "$out/universal"
llvm-lipo-19 -create binary.dSYM/Contents/Resources/DWARF/binary -output "$out/universal/binary"
objects pe clang++-19 --target=x86_64-w64-mingw32 -gdwarf
lld-link-19 /debug:dwarf /entry:main /subsystem:console /force:unresolved shapes.o other.o /out:binary 2>/dev/null
find "$out" \( -name '*.o' -o -name '*.plist' -o -name '*.yml' \) -delete
