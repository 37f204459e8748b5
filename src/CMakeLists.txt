find_package(fmt REQUIRED)

# Each part depends only on those before it.
add_subdirectory(base)
add_subdirectory(chess)
add_subdirectory(eval)
