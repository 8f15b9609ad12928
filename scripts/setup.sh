# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and installs what they need.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# The tests and benchmarks call LLVM's tools by their plain names.
use_llvm() {
    llvm=$(cat testdata/llvm-version)
    llvm_home=/usr/lib/llvm-$llvm
    need "$llvm_home/bin/clang=clang-$llvm" "$llvm_home/bin/ld.lld=lld-$llvm" "$llvm_home/bin/llvm-symbolizer=llvm-$llvm" \
        "$llvm_home/bin/clang-format=clang-format-$llvm" "$llvm_home/lib/clang/*/lib/linux/libclang_rt.asan-*=libclang-rt-$llvm-dev"
    PATH=$llvm_home/bin:$PATH
}

say() {
    echo "dwarfline: $*" >&2
}

has_header() {
    echo "#include <$1>" | cc -E -x c - >/dev/null 2>&1
}

# is_present THING: THING is a command, a C header (name.h) or an absolute path.
is_present() {
    case $1 in
    *.h) has_header "$1" ;;
    /*) compgen -G "$1" >/dev/null ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

update_package_lists() {
    [ -n "${package_lists_are_fresh:-}" ] || as_root apt-get -qq update >&2
    package_lists_are_fresh=yes
}

# need THING=PACKAGE...: installs the Debian package of each thing that is missing.
need() {
    local pair missing=()
    for pair in "$@"; do
        is_present "${pair%%=*}" || missing+=("${pair#*=}")
    done
    [ ${#missing[@]} = 0 ] && return
    if ! command -v apt-get >/dev/null; then
        say "please install what Debian calls: ${missing[*]}"
        exit 1
    fi
    say "installing ${missing[*]}"
    update_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}" >&2
}

need_build_tools() {
    need cc=gcc make=make cmake=cmake javac=openjdk-17-jdk-headless mvn=maven stdio.h=libc6-dev \
        elfutils/libdw.h=libdw-dev libelf.h=libelf-dev libdeflate.h=libdeflate-dev libiberty/demangle.h=libiberty-dev
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# expect TEXT: fails, and shows its input, unless the text is in it.
expect() {
    local input
    input=$(cat)
    [[ $input == *"$1"* ]] || {
        say "expected '$1' in: $input"
        return 1
    }
}
