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
banyan_tests(cli banyan_test_harness)
add_subdirectory(analysis)
