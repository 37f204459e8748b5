find_package(GTest REQUIRED)
include(GoogleTest)

add_library(banyan_ranks_main STATIC support/ranks_main.cpp)
target_include_directories(banyan_ranks_main PRIVATE .)
target_link_libraries(banyan_ranks_main PUBLIC banyan_cluster GTest::gtest)

banyan_tests_on_ranks(cluster)
banyan_tests_on_ranks(grow banyan_grow)
banyan_tests(tree banyan_tree)
banyan_tests(base banyan_base)
banyan_tests(chess banyan_chess)
banyan_tests(eval banyan_eval)
banyan_tests(store banyan_store)

add_subdirectory(support)
banyan_tests(book banyan_book banyan_test_harness)
banyan_tests(cli banyan_test_harness)
banyan_tests(use banyan_chess banyan_test_harness)

add_library(fault_shim MODULE upkeep/shim/faults.cpp)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
banyan_tests(upkeep banyan_test_harness banyan_upkeep)
target_compile_definitions(upkeep_test PRIVATE BANYAN_FAULT_SHIM="$<TARGET_FILE:fault_shim>")
add_dependencies(upkeep_test fault_shim)
add_subdirectory(analysis)
add_subdirectory(engines)
add_subdirectory(scale)
add_subdirectory(shipping)

foreach(scenario survives stays_stopped cycles)
  add_test(NAME slurm.${scenario}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm/private-cluster
                   ${CMAKE_CURRENT_SOURCE_DIR}/slurm/scenarios $<TARGET_FILE:banyan> ${scenario})
  set_tests_properties(slurm.${scenario} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 400)
endforeach()
