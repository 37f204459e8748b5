# banyan_part(NAME LIBRARY...): the library banyan_NAME, from every source in the current folder.
function(banyan_part name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(banyan_${name} STATIC ${sources})
  target_include_directories(banyan_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(banyan_${name} PUBLIC cxx_std_20)
  set_target_properties(banyan_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(banyan_${name} PUBLIC ${ARGN})
endfunction()

# banyan_test_program(NAME LIBRARY...): the program NAME_test, from every source in tests/NAME.
function(banyan_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE BANYAN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock)
  # One translation unit, since each file would spend most of its time in GoogleTest's headers.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# banyan_tests(NAME LIBRARY...): such a program, with each of its cases known to CTest.
function(banyan_tests name)
  banyan_test_program(${name} ${ARGN} GTest::gtest_main)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

# banyan_tests_on_ranks(NAME LIBRARY...): such a program, run alone and on three ranks.
function(banyan_tests_on_ranks name)
  banyan_test_program(${name} ${ARGN} banyan_ranks_main)
  add_test(NAME ${name}.alone COMMAND ${name}_test)
  add_test(NAME ${name}.three_ranks
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:${name}_test>)
  set(open_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
               OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1)
  set_tests_properties(${name}.alone ${name}.three_ranks PROPERTIES TIMEOUT 300)
  set_tests_properties(${name}.three_ranks PROPERTIES PROCESSORS 3 ENVIRONMENT "${open_mpi}")
endfunction()

# banyan_with_other_sources(TARGET SOURCE...): makes TARGET the program, with these sources in the
# place of those that define the same names.
function(banyan_with_other_sources target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:banyan> ${ARGN})
  target_link_libraries(${target} PRIVATE $<TARGET_PROPERTY:banyan,LINK_LIBRARIES>)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
endfunction()

# banyan_with_other_mpi(TARGET): the same, with the one part that calls MPI compiled anew. The caller
# links the other MPI first.
function(banyan_with_other_mpi target)
  file(GLOB cluster CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cluster/*.cpp)
  banyan_with_other_sources(${target} ${cluster})
endfunction()

# banyan_python_tests(NAME VARIABLE=VALUE...): a test for each pytest module in the current folder.
function(banyan_python_tests name)
  # The distribution's Python comes first, since scripts/install-packages provides for that one.
  find_program(BANYAN_PYTHON python3 HINTS /usr/bin)
  set(environment ${ARGN} PYTHONDONTWRITEBYTECODE=1 BANYAN_PYTHON=${BANYAN_PYTHON}
                  BANYAN_PROGRAM=$<TARGET_FILE:banyan> BANYAN_MPIEXEC=${MPIEXEC_EXECUTABLE})
  file(GLOB modules CONFIGURE_DEPENDS test_*.py)
  foreach(module ${modules})
    string(REGEX REPLACE ".*/test_(.*)\\.py" "${name}.\\1" test ${module})
    add_test(NAME ${test} COMMAND ${BANYAN_PYTHON} -m pytest -q -rs -p no:cacheprovider
                                  --confcutdir=${PROJECT_SOURCE_DIR}/tests ${module})
    set_tests_properties(${test} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
  endforeach()
endfunction()
