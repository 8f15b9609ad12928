cmake_minimum_required(VERSION 3.16)
project(dwarfline LANGUAGES C)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/../cmake")
include(CTest)
include(GNUInstallDirs)
include(Toolchain)

find_package(Threads REQUIRED)
find_package(Libdw REQUIRED)
find_package(Libdeflate REQUIRED)
# libdw needs zlib too, so the shared one is there wherever the shim can load.
find_package(ZLIB REQUIRED)
include(Demanglers)

add_library(dwarfline SHARED
    src/attribute.c src/bulk.c src/demangle.c src/entry.c src/error.c src/frame.c src/handle.c src/inflater.c
    src/memory.c src/scratch.c src/unit.c)
target_include_directories(dwarfline PUBLIC include)
target_link_libraries(dwarfline PRIVATE Libdw::Libdw Libdeflate::Static Demanglers::Static Threads::Threads
    ZLIB::ZLIB ${CMAKE_DL_LIBS})
# The shim shares a process with unknown libraries: it exports only its header, and fails at load time or never.
target_link_options(dwarfline PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,now)
set_target_properties(dwarfline PROPERTIES C_VISIBILITY_PRESET hidden)
install(TARGETS dwarfline)
install(FILES include/dwarfline.h TYPE INCLUDE)

# Where the jar keeps the library: a folder named as JNA names the platform.
string(REPLACE "x86_64" "x86-64" jna_processor "${CMAKE_SYSTEM_PROCESSOR}")
install(TARGETS dwarfline LIBRARY DESTINATION "org/dwarfline/internal/shim/linux-${jna_processor}" COMPONENT jar EXCLUDE_FROM_ALL)

if(BUILD_TESTING)
    add_executable(shim_test test/shim_test.c)
    target_link_libraries(shim_test PRIVATE dwarfline Threads::Threads)
    add_test(NAME shim_test COMMAND shim_test)
endif()
