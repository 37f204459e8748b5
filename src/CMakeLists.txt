find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS serialization)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)

# Each part depends only on those before it.
add_subdirectory(base)
add_subdirectory(chess)
add_subdirectory(tree)
add_subdirectory(cluster)
add_subdirectory(eval)
add_subdirectory(store)
add_subdirectory(grow)
add_subdirectory(upkeep)
add_subdirectory(cli)
