# Everything that building and `banyan report` need, without root. See INSTALL.md.
name: banyan
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - openmpi # Leave this out to use the site's MPI.
  - hdf5=*=nompi*
  - libboost-devel
  - cli11
  - fmt
  - libhwy
  - tomlplusplus
  - xxhash
  - zstd
  - python
  - h5py
  - jinja2
  - matplotlib-base
  - pandas
