find_package(hwy REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

banyan_part(eval banyan_tree)
target_link_libraries(banyan_eval PRIVATE hwy::hwy Boost::headers PkgConfig::xxhash)
target_include_directories(banyan_eval PRIVATE ${PROJECT_SOURCE_DIR}/src)

find_path(FATHOM_INCLUDE_DIR tbprobe.h)
find_library(FATHOM_LIBRARY fathom)
if(FATHOM_INCLUDE_DIR AND FATHOM_LIBRARY)
  target_sources(banyan_eval PRIVATE fathom/linked.cpp)
  target_link_libraries(banyan_eval PRIVATE ${FATHOM_LIBRARY})
  target_include_directories(banyan_eval SYSTEM PRIVATE ${FATHOM_INCLUDE_DIR})
else()
  message(WARNING "Fathom was not found, so this build will not read Syzygy tables.")
  target_sources(banyan_eval PRIVATE fathom/absent.cpp)
endif()

# The hash names the evaluator, and makes new weights recompile the file that embeds them.
set(weights ${CMAKE_CURRENT_SOURCE_DIR}/weights.bin)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights})
file(SHA256 ${weights} weights_hash)
file(SIZE ${weights} weights_bytes)
set_property(SOURCE weights.cpp PROPERTY COMPILE_DEFINITIONS
  BANYAN_WEIGHTS_FILE="${weights}"
  BANYAN_WEIGHTS_HASH="${weights_hash}"
  BANYAN_WEIGHTS_BYTES=${weights_bytes})
