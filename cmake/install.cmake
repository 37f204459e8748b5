include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(BANYAN_PYTHON_DIR lib/python3/dist-packages CACHE STRING
    "Where the analysis package goes, below the prefix")

# Libraries from a module or a conda environment are then found without loading it again.
set_target_properties(banyan PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS banyan)

add_custom_command(OUTPUT banyan.1 COMMAND banyan --man-page > banyan.1 DEPENDS banyan)
add_custom_target(man_page ALL DEPENDS banyan.1)
install(FILES ${PROJECT_BINARY_DIR}/banyan.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(DIRECTORY jobs slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/banyan USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs jobs TYPE DOC)  # The manual links to the job files.
install(DIRECTORY tests/shipping/consumer/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/example)
install(FILES README.md INSTALL.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY analysis/banyan_analysis DESTINATION ${BANYAN_PYTHON_DIR}
        PATTERN __pycache__ EXCLUDE)

# The library: the parts that read trees and books, none of which needs MPI.
foreach(part base chess tree store book)
  install(TARGETS banyan_${part} EXPORT banyan INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/banyan/${part} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/banyan)
endforeach()
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/banyan)
install(EXPORT banyan NAMESPACE banyan:: FILE banyan-targets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(banyan-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/banyan-config.cmake ${PROJECT_BINARY_DIR}/banyan-config-version.cmake
        DESTINATION ${config_dir})
