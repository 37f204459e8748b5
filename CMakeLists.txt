cmake_minimum_required(VERSION 3.22)
project(banyan VERSION 0.1.0 LANGUAGES C CXX)

option(BANYAN_TESTS "Build the tests" ON)
option(BANYAN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(BANYAN_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Bitboards need POPCNT. Wider instructions are chosen at run time, since cluster nodes differ.
  add_compile_options(-march=x86-64-v2)
endif()

include(cmake/parts.cmake)
add_subdirectory(src)
add_subdirectory(training)

if(BANYAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
