# The program as SimGrid's SMPI runs it: a shared object, whose main is called for each rank.
find_library(SIMGRID simgrid REQUIRED)
find_path(SMPI_HEADERS mpi.h PATHS /usr/include/smpi NO_DEFAULT_PATH REQUIRED)

add_library(banyan_simulated MODULE clock.cpp small_pages.cpp)
target_include_directories(banyan_simulated BEFORE PRIVATE ${SMPI_HEADERS})
target_compile_definitions(banyan_simulated PRIVATE SMPI_NO_OVERRIDE_MALLOC)
target_link_libraries(banyan_simulated PRIVATE ${SIMGRID})
target_link_options(banyan_simulated PRIVATE LINKER:-Bsymbolic)
banyan_with_other_mpi(banyan_simulated)
