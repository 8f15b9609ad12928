#!/bin/sh
# Go's linker writes its own compressed DWARF with no .debug_aranges and cross-unit abstract
# origins. Right: main.outer holds main.leaf (main.go:6) inlined in main.middle (11) inlined in
# main.outer (16).
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
cp "$src/main.go" .
CGO_ENABLED=0 GOFLAGS='' GO111MODULE=off go build -o binary main.go
