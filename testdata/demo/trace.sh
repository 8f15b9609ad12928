#!/bin/sh
# Usage: trace.sh DEMO FOLDER [CALLS]
# Writes a trace of two events in the demo, shaped like LTTng's, that needs no tracer.
# With CALLS, the state dump then ends, and main calls restart so often.
set -eu
mkdir -p "$2"
cat >"$2/metadata" <<'TSDL'
/* CTF 1.8 */
typealias integer { size = 8; } := byte;
typealias integer { size = 16; base = 16; } := word;
trace { major = 1; minor = 8; byte_order = le; };
env { domain = "ust"; };
clock { name = monotonic; };
stream {
    packet.context := struct { byte cpu_id; };
    event.header := struct { enum : byte { compact = 0 ... 4 } id; variant <id> { struct { byte timestamp; } compact; } v; };
    event.context := struct { word ip; byte vpid; };
};
event {
    name = "lttng_ust_statedump:bin_info"; id = 0;
    fields := struct { word _baddr; word _memsz; string _path; };
};
event {
    name = "lttng_ust_statedump:build_id"; id = 1;
    fields := struct { word _baddr; byte __length; byte _build_id[__length]; };
};
TSDL
{
    printf '\0\0\1\101\021\7\0\0\0\200%s\0' "$1"
    printf '\1\2\101\021\7\0\0\024'
    for byte in $(readelf -n "$1" | sed -n 's/.*Build ID: //p' | sed 's/../0x& /g'); do
        printf '%b' "\\0$(printf %o "$byte")"
    done
} >"$2/stream"
[ $# -gt 2 ] || exit 0

cat >>"$2/metadata" <<'TSDL'
event { name = "lttng_ust_statedump:end"; id = 2; };
event { name = "lttng_ust_cyg_profile:func_entry"; id = 3; fields := struct { word _addr; word _call_site; }; };
event { name = "lttng_ust_cyg_profile:func_exit"; id = 4; fields := struct { word _addr; word _call_site; }; };
TSDL
# word NUMBER: its two bytes, as escapes for printf's %b.
word() {
    printf '\\0%o\\0%o' $(($1 % 256)) $(($1 / 256))
}
main=0x$(nm "$1" | sed -n 's/ T main$//p')
restart=$(word "0x$(nm "$1" | sed -n 's/ T restart$//p')")
main_fields="$(word "$main")\\07$(word "$main")$(word 0)"
restart_fields="$restart\\07$restart$(word $((main + 5)))"
{
    printf '\2\3\101\021\7\3\4%b' "$main_fields"
    # A timestamp has one byte, so each round wraps it: 100 ns in restart, and 156 in main.
    for _ in $(seq "$3"); do
        printf '\3\012%b\4\156%b' "$restart_fields" "$restart_fields"
    done
    printf '\4\310%b' "$main_fields"
} >>"$2/stream"
