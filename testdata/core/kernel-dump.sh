#!/bin/sh
# Runs a program until it dies, and keeps the core dump that the kernel writes.
# Exits with 3 where the machine sends cores elsewhere, or allows none.
# Usage: kernel-dump.sh CORE /PATH/TO/PROGRAM [ARGUMENT...]
set -eu
core=$1
shift
if ! grep -q '^core[^/]*$' /proc/sys/kernel/core_pattern || ! prlimit --core=unlimited true; then
    exit 3
fi
work=$(mktemp -d "$core.XXXXXX")
trap 'rm -rf "$work"' EXIT
echo "${FILTER:-0x33}" >/proc/self/coredump_filter
(cd "$work" && prlimit --core=unlimited "$@") 2>/dev/null || true
mv "$work"/core* "$core"
