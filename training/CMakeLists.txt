# The tools that train.py builds and runs. Nothing else needs them.
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)

add_library(banyan_samples STATIC EXCLUDE_FROM_ALL samples.cpp)
target_link_libraries(banyan_samples PUBLIC banyan_chess fmt::fmt)

add_executable(banyan_measure EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(banyan_measure PRIVATE banyan_samples banyan_eval)

add_executable(banyan_fit EXCLUDE_FROM_ALL fit.cpp model.cpp)
target_include_directories(banyan_fit PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(banyan_fit PRIVATE banyan_samples hwy::hwy)
target_compile_options(banyan_fit PRIVATE -march=native -ffast-math
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mprefer-vector-width=512>)
target_link_options(banyan_fit PRIVATE -ffast-math)  # Flushes denormals, which are slow.
