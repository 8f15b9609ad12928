include(FindPackageHandleStandardArgs)

# Defines NAME::Static. Static linking lets the shim load wherever libdw does.
macro(find_static_library name header archive package)
    find_path(${name}_INCLUDE_DIR ${header})
    find_library(${name}_LIBRARY ${archive})
    find_package_handle_standard_args(${name}
        REQUIRED_VARS ${name}_LIBRARY ${name}_INCLUDE_DIR
        REASON_FAILURE_MESSAGE "install ${package} (Debian, Ubuntu), or another package that has ${archive}")
    if(${name}_FOUND)
        add_library(${name}::Static INTERFACE IMPORTED)
        target_include_directories(${name}::Static INTERFACE "${${name}_INCLUDE_DIR}")
        target_link_libraries(${name}::Static INTERFACE "${${name}_LIBRARY}")
    endif()
endmacro()
