# Sets Libcxxabi_LIBRARY to the newest static libc++abi, for LLVM's demangler. Before version 19 it cannot read C++23.
# scripts/setup.sh unpacks one into target/ where installing it would remove another version.
file(GLOB folders /usr/lib/llvm-19/lib /usr/lib/llvm-[2-9][0-9]/lib)
list(SORT folders ORDER DESCENDING)
file(GLOB unpacked "${PROJECT_SOURCE_DIR}/../target/libc++abi/usr/lib/llvm-*/lib")
find_library(Libcxxabi_LIBRARY libc++abi.a HINTS ${folders} ${unpacked})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libcxxabi
    REQUIRED_VARS Libcxxabi_LIBRARY
    REASON_FAILURE_MESSAGE "install libc++abi-22-dev or libc++abi-19-dev (Debian, Ubuntu), or libcxxabi-static (Fedora)")
