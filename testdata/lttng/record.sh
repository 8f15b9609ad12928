#!/bin/bash
# Builds each variant of the demo in OUT/VARIANT, and records its trace in OUT/VARIANT/trace.
# Usage: record.sh OUT VARIANT...
# The daemon has network, mount and IPC namespaces of its own, so only its own sockets reach it.
set -euo pipefail
if [ -z "${IS_ISOLATED:-}" ]; then
    # A user keeps their own id, since a daemon that takes itself for root's gives its files to other groups.
    [ "$(id -u)" = 0 ] || user=(--map-current-user --keep-caps)
    IS_ISOLATED=1 exec unshare "${user[@]}" --net --mount --ipc bash "$0" "$@"
fi
source=$(cd "$(dirname "$0")" && pwd)
out=$(realpath -m "$1")
shift
mkdir -p "$out"
export LTTNG_HOME=$out
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm

lttng-sessiond --no-kernel >"$out/sessiond.log" 2>&1 &
daemon=$!
trap 'kill $daemon; wait $daemon || true' EXIT
control() {
    lttng --no-sessiond --quiet "$@"
}
for _ in $(seq 100); do
    control list >/dev/null 2>&1 && break
    sleep 0.1
done

# demo CC CXX FLAGS [PROGRAM_FLAGS]
# shellcheck disable=SC2086 # The lists of flags are meant to be split.
demo() (
    cd "$source"
    shared="$3 -I. -fPIC -shared"
    gcc -O2 -g -I. -fPIC -shared tp.c -o "$dir/libtp.so" -llttng-ust
    $1 $shared work.c -o "$dir/libwork.so" ${work_flags:-}
    $2 $shared cxx.cpp -o "$dir/libcxx.so"
    for plugin in a b; do
        $1 $shared -DNAME=only_in_$plugin plugin.c -o "$dir/plugin_$plugin.so"
    done
    $1 $3 ${4:-} -I. app.c -o "$dir/app" -L"$dir" -Wl,--no-as-needed -ltp -lwork -lcxx -Wl,-rpath,"$dir"
)

# 10,000 functions, each called as many times as the program's argument says.
many_functions() (
    python3 "$source/many_functions.py" "$dir"
    cd "$dir" && gcc -g -finstrument-functions ./*.c -o app
)

values() {
    gcc -g -I"$source" "$source/values.c" -o "$dir/app" -llttng-ust
}

# Splits every module that has DWARF into a stripped file and a debug file, and gives each a debug link.
strip_to_links() {
    for file in "$dir"/{app,*.so}; do
        objcopy --only-keep-debug "$file" "$file.debug"
        objcopy --strip-all --add-gnu-debuglink="$file.debug" "$file"
    done
}

run() {
    (cd "$dir" && LTTNG_UST_ALLOW_BLOCKING=1 LD_PRELOAD=$preload ./app "${arguments[@]}")
}

for variant in "$@"; do
    dir=$out/$variant
    rm -rf "$dir"
    mkdir "$dir"
    preload=liblttng-ust-dl.so:liblttng-ust-cyg-profile.so:liblttng-ust-fork.so
    session=()
    channel=(--subbuf-size=1M --num-subbuf=8 --blocking-timeout=inf)
    contexts=(-t ip -t vpid)
    events='demo:*,lttng_ust_statedump:*,lttng_ust_lib:*,lttng_ust_dl:*,lttng_ust_cyg_profile:*'
    arguments=()
    case $variant in
    gcc | rotated) demo gcc g++ "-O2 -g" ;;
    clang) demo clang clang++ "-O2 -g" ;;
    clang4) demo clang clang++ "-O2 -gdwarf-4" ;;
    O0) demo gcc g++ "-O0 -g" ;;
    nofork) demo gcc g++ "-O2 -g" && preload=${preload%:*} ;;
    based) work_flags=-Wl,-Ttext-segment=0x200000 demo gcc g++ "-O2 -g" ;;
    nopie) demo gcc g++ "-O2 -g" "-fno-pie -no-pie" ;;
    cyg) demo gcc g++ "-O2 -g -finstrument-functions" ;;
    linked) demo gcc g++ "-O2 -g -Wl,--build-id=none" && strip_to_links ;;
    perpid) demo gcc g++ "-O2 -g" && channel+=(--buffers-pid) && contexts=(-t ip -t procname) ;;
    channels) demo gcc g++ "-O2 -g" && contexts+=(-t pid_ns) && events='demo:*' ;;
    threads) gcc -g -pthread -finstrument-functions "$source/threads.c" -o "$dir/app" && contexts=(-t vpid -t vtid -t procname) ;;
    big) many_functions && arguments=(25) ;;
    huge) many_functions && arguments=(250) ;;
    files) values && arguments=(500) && channel=(--subbuf-size=4k --tracefile-size=8k --blocking-timeout=inf) ;;
    bare) values && arguments=(9) && contexts=(-t vtid) && events='demo:*' ;;
    lossy) values && arguments=(100000) && channel=(--subbuf-size=4k --num-subbuf=2 --read-timer=500000) ;;
    snapshots) values && arguments=(100) && session=(--snapshot) && channel=(--subbuf-size=4k --num-subbuf=64) ;;
    *) echo "unknown variant $variant" >&2 && exit 2 ;;
    esac
    control create "$variant" --output="$dir/trace" "${session[@]}"
    control enable-channel -u ch "${channel[@]}"
    control add-context -u -c ch "${contexts[@]}"
    control enable-event -u -c ch "$events"
    if [ "$variant" = channels ]; then
        control enable-channel -u modules
        control add-context -u -c modules -t vpid
        control enable-event -u -c modules 'lttng_ust_statedump:*,lttng_ust_lib:*'
    fi
    control start
    run
    case $variant in
    rotated) control rotate && run ;;
    snapshots) control snapshot record && run && control snapshot record ;;
    esac
    control stop
    control destroy
done
