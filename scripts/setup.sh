# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and installs what they need.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
project=$PWD

# The wrapper fetches the version of Maven that the build needs.
mvn() {
    "$project/mvnw" "$@"
}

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

is_recent_jdk() {
    [ -x "$1/bin/javac" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

# Prints the folder of a JDK of version 25 or later: JAVA_HOME's, the one on the path, or any that is installed.
find_jdk() {
    local jdk on_path
    on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p') || true
    for jdk in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/*; do
        is_recent_jdk "$jdk" && echo "$jdk" && return
    done
    return 1
}

# Makes such a JDK the one that all commands use, and installs it first if the distribution has one.
use_jdk() {
    local package=openjdk-25-jdk-headless
    if ! JAVA_HOME=$(find_jdk); then
        if command -v apt-get >/dev/null && update_package_lists && apt-get -qq --simulate install $package >/dev/null 2>&1; then
            need "/usr/lib/jvm/java-25-openjdk-*/bin/javac=$package"
        fi
        JAVA_HOME=$(find_jdk) || {
            say "JDK 25 or later is needed, and none was found that could be used or installed."
            say "Install $package (Debian 13, Ubuntu) or java-25-openjdk-devel (Fedora), or else"
            say "unpack Temurin 25 from https://adoptium.net/ and name its folder in JAVA_HOME."
            exit 1
        }
    fi
    export JAVA_HOME PATH=$JAVA_HOME/bin:$PATH
}

# need_conda FOLDER PACKAGE: installs a package of conda-forge in target/tools/FOLDER.
need_conda() {
    [ -d "target/tools/$1/conda-meta" ] && return
    command -v micromamba >/dev/null || {
        say "please install micromamba, which is needed for $2 of conda-forge"
        exit 1
    }
    say "installing $2"
    quietly micromamba create -y -p "$PWD/target/tools/$1" -c conda-forge "$2"
}

# LLVM's demangler, of version 19 or later.
need_libcxxabi() {
    local folder package=libc++abi-22-dev
    for folder in /usr/lib/llvm-{19,[2-9][0-9]}/lib target/libc++abi/usr/lib/llvm-*/lib; do
        [ -e "$folder/libc++abi.a" ] && return
    done
    # Elsewhere CMake searches, and names what is missing.
    command -v apt-get >/dev/null || return 0
    update_package_lists
    apt-cache show $package >/dev/null 2>&1 || package=libc++abi-19-dev
    if apt-get -qq --simulate --no-remove install $package >/dev/null 2>&1; then
        need "/usr/lib/llvm-${package//[^0-9]/}/lib/libc++abi.a=$package"
    else
        say "unpacking $package in target/, since installing it would remove another version"
        mkdir -p target/libc++abi
        (cd target/libc++abi && quietly apt-get download $package && dpkg -x ./*.deb .)
    fi
}

need_build_tools() {
    use_jdk
    need cc=gcc make=make cmake=cmake objcopy=binutils stdio.h=libc6-dev \
        elfutils/libdw.h=libdw-dev libelf.h=libelf-dev libdeflate.h=libdeflate-dev libiberty/demangle.h=libiberty-dev \
        zlib.h=zlib1g-dev isa-l/igzip_lib.h=libisal-dev
    need_libcxxabi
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
