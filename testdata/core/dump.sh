#!/bin/sh
# Runs a program until a signal ends it, and leaves its core dump, with no change to the machine's settings.
# Usage: dump.sh CORE PROGRAM [ARGUMENT...]
# A program for AArch64 runs in qemu. For any other, gdb writes the core at the first of $STOP_AT (default: SIGSEGV SIGABRT).
set -eu
core=$1
shift
rm -f "$core"
# Linux's default, for this process and its children. A JVM that started it would have all mapped files dumped too.
echo 0x33 >/proc/self/coredump_filter
if readelf -h "$1" 2>/dev/null | grep -q AArch64; then
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    # Once it has written the guest's core, qemu kills itself, and has the kernel write a core that nobody wants.
    (cd "$work" && echo 0 >/proc/self/coredump_filter &&
        prlimit --core=unlimited qemu-aarch64 -s 256K -L /usr/aarch64-linux-gnu "$@") >/dev/null 2>&1 || true
    mv "$work"/qemu_*.core "$core"
else
    gdb -batch -nx --readnever -ex 'handle all nostop noprint pass' -ex "handle ${STOP_AT:-SIGSEGV SIGABRT} stop" \
        -ex run -ex "gcore $core" -ex kill --args "$@" >/dev/null 2>&1
    test -s "$core"
fi
