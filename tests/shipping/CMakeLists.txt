add_executable(banyan_without_fathom)
banyan_with_other_sources(banyan_without_fathom ${PROJECT_SOURCE_DIR}/src/eval/fathom/absent.cpp)

# Never built here: it only shows the linters how the example is compiled.
add_executable(best_move EXCLUDE_FROM_ALL consumer/best_move.cpp)
target_link_libraries(best_move PRIVATE banyan_book)

banyan_python_tests(shipping
  BANYAN_BUILD=${PROJECT_BINARY_DIR} BANYAN_WITHOUT_FATHOM=$<TARGET_FILE:banyan_without_fathom>
  CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}")
