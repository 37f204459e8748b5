# `cpack` in the build folder makes a .deb.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Banyan developers")
set(CPACK_PACKAGE_DESCRIPTION "Banyan checkpoints and restarts under SLURM, reports on how draws arise, and
reads and writes Polyglot and ChessBase opening books.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(launcher openmpi-bin)
if(MPI_CXX_LIB_NAMES MATCHES mpich)
  set(launcher mpich)
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "${launcher}, python3, python3-h5py, python3-jinja2, python3-matplotlib, python3-pandas")
# An engine, and what a program that links the library needs.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS stockfish pkg-config libboost-iostreams-dev
       libboost-serialization-dev libfmt-dev libhdf5-dev libhwy-dev libxxhash-dev libzstd-dev)
include(CPack)
