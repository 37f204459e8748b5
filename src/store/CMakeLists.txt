find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

banyan_part(store banyan_tree Boost::serialization HDF5::HDF5 PkgConfig::xxhash Threads::Threads)

include(CheckFunctionExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::xxhash)
check_function_exists(XXH3_64bits_withSeed_dispatch BANYAN_XXHASH_DISPATCH)
if(BANYAN_XXHASH_DISPATCH)
  set_property(SOURCE part_format.cpp PROPERTY COMPILE_DEFINITIONS BANYAN_XXHASH_DISPATCH)
endif()
