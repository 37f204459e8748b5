find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
set_target_properties(CLI11::CLI11 tomlplusplus::tomlplusplus PROPERTIES IMPORTED_GLOBAL ON)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(banyan ${sources})
target_link_libraries(banyan PRIVATE banyan_grow banyan_upkeep CLI11::CLI11 tomlplusplus::tomlplusplus)
target_link_libraries(banyan PRIVATE banyan_book banyan_uci)
set_target_properties(banyan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS BANYAN_VERSION="${PROJECT_VERSION}")
# These run once, and take long to optimise.
set_source_files_properties(arguments.cpp job_file.cpp PROPERTIES COMPILE_OPTIONS -O1)

# The program carries the Python package, so that `report` works wherever it is copied.
set(analysis ${PROJECT_SOURCE_DIR}/analysis)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/analysis.zip)
file(GLOB package CONFIGURE_DEPENDS ${analysis}/__main__.py ${analysis}/banyan_analysis/*.*)
add_custom_command(OUTPUT ${archive} DEPENDS ${package} WORKING_DIRECTORY ${analysis}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip ${package} VERBATIM)
target_sources(banyan PRIVATE ${archive})
set_source_files_properties(python.cpp PROPERTIES
  OBJECT_DEPENDS ${archive} COMPILE_DEFINITIONS BANYAN_ANALYSIS_ZIP="${archive}")
