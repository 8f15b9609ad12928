#!/bin/sh
# Crashes a JVM in a JNI library, and leaves both the library and hs_err.log in the folder $1.
# $2 may hold more flags for the compiler.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
jdk=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
cd "$here"
# shellcheck disable=SC2086 # A list of flags.
cc -g -fPIC -shared -ffile-prefix-map="$here"=/src -I"$jdk/include" -I"$jdk/include/linux" ${2:-} crash.c \
    -o "$out/libcrash.so"
javac -d "$out" Crash.java
cd "$out"
rm -f hs_err.log
java -XX:-CreateCoredumpOnCrash -XX:ErrorFile=hs_err.log Crash "$out/libcrash.so" >console.log 2>&1 || test -s hs_err.log
