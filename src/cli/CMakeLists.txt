find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(banyan ${sources})
target_link_libraries(banyan PRIVATE banyan_grow banyan_upkeep CLI11::CLI11 tomlplusplus::tomlplusplus)
set_target_properties(banyan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS BANYAN_VERSION="${PROJECT_VERSION}")
# These run once, and take long to optimise.
set_source_files_properties(arguments.cpp job_file.cpp PROPERTIES COMPILE_OPTIONS -O1)
