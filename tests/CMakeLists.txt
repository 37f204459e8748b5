find_package(GTest REQUIRED)
include(GoogleTest)

banyan_tests(chess banyan_chess)
banyan_tests(eval banyan_eval)
