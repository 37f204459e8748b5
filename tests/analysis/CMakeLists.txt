# The distribution's Python comes first, since scripts/install-packages provides for that one.
find_program(BANYAN_PYTHON python3 HINTS /usr/bin)

set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/analysis PYTHONDONTWRITEBYTECODE=1
                BANYAN_PYTHON=${BANYAN_PYTHON} BANYAN_PROGRAM=$<TARGET_FILE:banyan>
                BANYAN_MPIEXEC=${MPIEXEC_EXECUTABLE})
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "analysis.\\1" name ${module})
  add_test(NAME ${name} COMMAND ${BANYAN_PYTHON} -m pytest -q -rs -p no:cacheprovider ${module})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
endforeach()
