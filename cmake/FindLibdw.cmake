# Defines Libdw::Libdw: the system's shared libdw and libelf. They are LGPL, so they are never linked statically.
find_path(Libdw_INCLUDE_DIR elfutils/libdw.h)
find_library(Libdw_LIBRARY libdw.so)
find_library(Libdw_ELF_LIBRARY libelf.so)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libdw
    REQUIRED_VARS Libdw_LIBRARY Libdw_ELF_LIBRARY Libdw_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "install libdw-dev (Debian, Ubuntu) or elfutils-devel")

if(Libdw_FOUND)
    add_library(Libdw::Libdw INTERFACE IMPORTED)
    target_include_directories(Libdw::Libdw INTERFACE "${Libdw_INCLUDE_DIR}")
    target_link_libraries(Libdw::Libdw INTERFACE "${Libdw_LIBRARY}" "${Libdw_ELF_LIBRARY}")
endif()
