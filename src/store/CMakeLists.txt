find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

banyan_part(store banyan_tree Boost::serialization HDF5::HDF5 PkgConfig::xxhash Threads::Threads)
