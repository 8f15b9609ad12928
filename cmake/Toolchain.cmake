# Compiler settings for the shim and its test.
set(CMAKE_C_STANDARD 11)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Werror -fno-plt)

option(DWARFLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(DWARFLINE_SANITIZE)
    add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
else()
    # The hot loop calls small helpers in other source files.
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
endif()
