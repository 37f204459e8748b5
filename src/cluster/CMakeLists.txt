set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

banyan_part(cluster banyan_base Boost::headers)
target_link_libraries(banyan_cluster PRIVATE MPI::MPI_CXX)
