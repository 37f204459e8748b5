banyan_python_tests(analysis PYTHONPATH=${PROJECT_SOURCE_DIR}/analysis)
