find_package(hwy REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(FATHOM_INCLUDE_DIR tbprobe.h REQUIRED)
find_library(FATHOM_LIBRARY fathom REQUIRED)

banyan_part(eval banyan_tree)
target_link_libraries(banyan_eval PRIVATE hwy::hwy Boost::headers PkgConfig::xxhash ${FATHOM_LIBRARY})
target_include_directories(banyan_eval SYSTEM PRIVATE ${FATHOM_INCLUDE_DIR})
target_include_directories(banyan_eval PRIVATE ${PROJECT_SOURCE_DIR}/src)

# The hash names the evaluator, and makes new weights recompile the file that embeds them.
set(weights ${CMAKE_CURRENT_SOURCE_DIR}/weights.bin)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights})
file(SHA256 ${weights} weights_hash)
file(SIZE ${weights} weights_bytes)
set_property(SOURCE weights.cpp PROPERTY COMPILE_DEFINITIONS
  BANYAN_WEIGHTS_FILE="${weights}"
  BANYAN_WEIGHTS_HASH="${weights_hash}"
  BANYAN_WEIGHTS_BYTES=${weights_bytes})
