# Defines Demanglers::Static: copies of libiberty and libc++abi in which the allocator and the C++ runtime are renamed
# to the functions of scratch.c. So their memory is bounded, they cannot exit, and the shim needs no C++ library.
find_package(Libiberty REQUIRED)
find_package(Libcxxabi REQUIRED)

set(renames "${PROJECT_SOURCE_DIR}/src/scratch.syms")
set(demanglers "")
foreach(name Libiberty Libcxxabi)
    set(copy "${PROJECT_BINARY_DIR}/demangler-${name}.a")
    add_custom_command(OUTPUT "${copy}"
        COMMAND "${CMAKE_OBJCOPY}" "--redefine-syms=${renames}" "${${name}_LIBRARY}" "${copy}"
        DEPENDS "${renames}" "${${name}_LIBRARY}"
        VERBATIM)
    list(APPEND demanglers "${copy}")
endforeach()
add_custom_target(demanglers DEPENDS ${demanglers})

add_library(Demanglers::Static INTERFACE IMPORTED)
add_dependencies(Demanglers::Static demanglers)
target_include_directories(Demanglers::Static INTERFACE "${Libiberty_INCLUDE_DIR}")
target_link_libraries(Demanglers::Static INTERFACE ${demanglers})
