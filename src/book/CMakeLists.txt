find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS iostreams)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

banyan_part(book banyan_store)
target_link_libraries(banyan_book PRIVATE Boost::iostreams PkgConfig::zstd)

add_executable(probe_book ${PROJECT_SOURCE_DIR}/bench/probe_book.cpp)
target_link_libraries(probe_book PRIVATE banyan_book)
set_target_properties(probe_book PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
