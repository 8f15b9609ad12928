#!/bin/bash
# Makes the folder that the launcher trains its AOT cache in. It needs only the tools that the build does.
# Usage: inputs.sh FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
sh "$root/testdata/demo/build.sh" "$1"
cd "$1"
cp "$root"/src/main/training/{commands,frames.log} .
sh "$root/testdata/demo/trace.sh" binary trace 1500
bash "$root/testdata/demo/profile.sh" binary perf.data copy

# The shim's source stands for a real program: optimized, of many units, and packaged in each of the usual ways.
compile() {
    cc -g -O2 -fPIC -shared -I"$root/native/include" -ffile-prefix-map="$root"=/src -fdebug-prefix-map="$PWD"=. "$@"
}
compile "$root"/native/src/*.c -o plain
compile -gsplit-dwarf "$root/native/src/bulk.c" -o split
objcopy --compress-debug-sections=zlib --redefine-sym dwarfline_open=_ZN9dwarfline4openEv plain zlib
objcopy --compress-debug-sections=zstd plain zstd 2>/dev/null || cp zlib zstd
objcopy --only-keep-debug zlib stripped.debug
objcopy --strip-all --add-gnu-debuglink=stripped.debug zlib stripped

# Large debug information is read in another way. The launcher unpacks these files for as long as it trains.
compile -c "$root/native/src/bulk.c" -o unit.o
read -r unit < <(objdump -h unit.o | awk '$2 == ".debug_info" { print "0x" $3 }')
mapfile -t copies < <(yes unit.o | head -n $(((9 << 20) / unit)))
cc -shared -z muldefs "${copies[@]}" -o large
objcopy --only-keep-debug --remove-section='.debug_loc*' large
objcopy --compress-debug-sections=zlib large large-zlib
gzip -n large large-zlib
rm unit.o

read -r size start < <(objdump -h plain | awk '$2 == ".text" { print "0x" $3, "0x" $4 }')
for ((i = 0; i < 20000; i++)); do
    printf '0x%x\n' $((start + i * 7919 % size))
done >addresses
sed 's/.*/{"module": "zlib", "address": "&"}/; 500q' addresses >records

cc -g -O2 -ffile-prefix-map="$root"=/src "$root/src/main/training/dumper.c" -o dumper
./dumper >dumper.core
