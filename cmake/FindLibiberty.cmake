include(StaticLibrary)
find_static_library(Libiberty libiberty/demangle.h libiberty.a libiberty-dev)
