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
linked dwarf64 clang++ -gdwarf-5 -gdwarf64 -gpubnames
for method in zlib zlib-gnu zstd; do
    linked $method clang++ -g
    objcopy --compress-debug-sections=$method binary
done
linked separate g++ -g
objcopy --only-keep-debug binary binary.debug
objcopy --strip-all --add-gnu-debuglink=binary.debug binary
for packer in xz zstd gzip; do
    linked "packed-$packer" g++ -g
    $packer <binary >binary.debug
    objcopy --strip-all --add-gnu-debuglink=binary.debug binary
done
linked mini g++ -g0
xz <binary >symbols.o
objcopy --strip-all --add-section .gnu_debugdata=symbols.o binary
linked dwz g++ -g
cp binary twin.o
dwz -m shared -M shared binary twin.o
linked dwo4 g++ -gdwarf-4 -gsplit-dwarf
linked dwp clang++ -g -gsplit-dwarf
llvm-dwp ./*.dwo -o binary.dwp
rm ./*.dwo
objects big-endian clang++ --target=powerpc-linux-gnu -g
ld.lld --unresolved-symbols=ignore-all -e main shapes.o other.o -o binary
for version in 4 5; do
    objects "avr$version" clang++ --target=avr -mmcu=atmega328p -w -gdwarf-$version -ffunction-sections
    ld.lld --unresolved-symbols=ignore-all -e main -Ttext=0x100 shapes.o other.o -o binary
done
for target in x86_64 riscv64 aarch64 mips64el; do
    objects "object-$target" clang++ --target=$target-linux-gnu -g -ffunction-sections
    mv shapes.o binary
done
objects mach-o clang++ --target=arm64-apple-macos11 -g
ld64.lld -platform_version macos 11 11 -undefined dynamic_lookup -arch arm64 shapes.o other.o -o binary
dsymutil binary
mkdir -p "$out/universal"
llvm-lipo -create binary.dSYM/Contents/Resources/DWARF/binary -output "$out/universal/binary"
objects pe clang++ --target=x86_64-w64-mingw32 -gdwarf
lld-link /debug:dwarf /entry:main /subsystem:console /force:unresolved shapes.o other.o /out:binary 2>/dev/null
find "$out" \( -name '*.o' -o -name '*.plist' -o -name '*.yml' \) -delete
