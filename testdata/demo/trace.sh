#!/bin/sh
# Usage: trace.sh DEMO FOLDER
# Writes a trace of two events in the demo, shaped like LTTng's, that needs no tracer.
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
    event.header := struct { enum : byte { compact = 0 ... 1 } id; variant <id> { struct { byte timestamp; } compact; } v; };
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
