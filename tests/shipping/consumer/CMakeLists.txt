cmake_minimum_required(VERSION 3.22)
project(best_move CXX)

find_package(banyan 0.1 REQUIRED)
add_executable(best_move best_move.cpp)
target_link_libraries(best_move PRIVATE banyan::store banyan::book)
