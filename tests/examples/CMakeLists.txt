get_property(examples GLOBAL PROPERTY MURAL_EXAMPLES)

mural_test_program(example_tests examples_test.cpp)
add_dependencies(example_tests ${examples})
target_compile_definitions(example_tests PRIVATE EXAMPLES_FOLDER="$<TARGET_FILE_DIR:example_poster>")
mural_test(examples example_tests)
set_tests_properties(examples PROPERTIES ENVIRONMENT_MODIFICATION DISPLAY=unset:)
