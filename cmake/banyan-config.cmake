# What find_package(banyan) reads. It gives the targets banyan::store and banyan::book.
include(CMakeFindDependencyMacro)

enable_language(C)  # CMake finds HDF5 with the C compiler.
find_dependency(Boost 1.74 CONFIG COMPONENTS iostreams serialization)
find_dependency(fmt)
find_dependency(HDF5 COMPONENTS C)
find_dependency(hwy)
find_dependency(PkgConfig)
find_dependency(Threads)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

include(${CMAKE_CURRENT_LIST_DIR}/banyan-targets.cmake)
