find_package(PkgConfig REQUIRED)
pkg_check_modules(mpich IMPORTED_TARGET mpich)
find_program(MPICH_LAUNCHER mpirun.mpich)

banyan_tests(scale banyan_test_harness)
if(mpich_FOUND AND MPICH_LAUNCHER)
  add_executable(banyan_on_mpich)
  target_link_libraries(banyan_on_mpich PRIVATE PkgConfig::mpich)
  target_compile_definitions(banyan_on_mpich PRIVATE MPICH_SKIP_MPICXX)
  banyan_with_other_mpi(banyan_on_mpich)
  add_dependencies(scale_test banyan_on_mpich)
  target_compile_definitions(scale_test PRIVATE
    BANYAN_ON_MPICH="$<TARGET_FILE:banyan_on_mpich>" MPICH_LAUNCHER="${MPICH_LAUNCHER}")
endif()
