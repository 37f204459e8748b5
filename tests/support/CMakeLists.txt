find_package(nlohmann_json REQUIRED)

# Runs the built program, alone and under the MPI launcher.
add_library(banyan_test_harness STATIC process.cpp program.cpp)
target_include_directories(banyan_test_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(banyan_test_harness
  PUBLIC banyan_base GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE banyan_store)
target_compile_definitions(banyan_test_harness PRIVATE
  BANYAN_PROGRAM="$<TARGET_FILE:banyan>"
  BANYAN_MPIEXEC="${MPIEXEC_EXECUTABLE}"
  BANYAN_MPIEXEC_NUMPROC_FLAG="${MPIEXEC_NUMPROC_FLAG}")
# These tests spend their time in the program, so optimising them only slows the build.
target_compile_options(banyan_test_harness PUBLIC -O0)
add_dependencies(banyan_test_harness banyan)
