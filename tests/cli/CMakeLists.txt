mural_test_program(cli_tests batch_test.cpp command.cpp render_test.cpp video_test.cpp)
add_dependencies(cli_tests mural_command)
mural_test(cli cli_tests)

# Only so that the compiler and clang-tidy see it with the project's warnings.
mural_executable(consumer ../consumer/consumer.cpp)
target_link_libraries(consumer PRIVATE mural::scene)
