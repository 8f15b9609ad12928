#!/bin/sh
# Makes the files that the manual's examples name, in the folder $1.
set -eu
here=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
cd "$1"
sh "$here/demo/build.sh" .
mv binary app
strip -o stripped-app app
sh "$here/demo/trace.sh" "$PWD/app" my-session
sh "$here/demo/trace.sh" "$PWD/app" my-calls 2
bash "$here/demo/profile.sh" "$PWD/app" perf.data
sh "$here/crash/build.sh" .
cc -g -pthread -ffile-prefix-map="$here/core"=/src "$here/core/dies.c" -o dies
sh "$here/core/dump.sh" core ./dies
