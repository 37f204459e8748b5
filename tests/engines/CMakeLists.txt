add_executable(scripted_engine scripted/scripted_engine.cpp)
target_link_libraries(scripted_engine PRIVATE banyan_chess)
target_compile_options(scripted_engine PRIVATE -O0)

banyan_tests(engines banyan_test_harness banyan_eval banyan_store)
target_compile_definitions(engines_test PRIVATE SCRIPTED_ENGINE="$<TARGET_FILE:scripted_engine>")
add_dependencies(engines_test scripted_engine)
