#!/bin/sh
# Since clang 18 and gcc 14, constraints (Tk, Q), auto parameters (Tn) and explicit objects (NH) are
# part of a mangled name. Right: demangled, the four functions contain twice<int>(, thrice<int>(,
# fixed<3>( and Self::get(. Known from main.cc; llvm-cxxfilt agrees. Needs: clang 18 or later, binutils.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
clang++ -std=c++23 -g -O1 "$src/main.cc" -o binary
for name in 5twice 6thrice 5fixed 4Self3get; do
  nm binary | awk -v name=$name '$3 ~ name { print "0x" $1 }'
done > address
