include(StaticLibrary)
find_static_library(Libdeflate libdeflate.h libdeflate.a libdeflate-dev)
