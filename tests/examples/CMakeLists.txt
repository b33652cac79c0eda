get_property(examples GLOBAL PROPERTY MURAL_EXAMPLES)

mural_test_program(example_tests examples_test.cpp)
add_dependencies(example_tests ${examples})
mural_test(examples example_tests)
set_tests_properties(examples PROPERTIES ENVIRONMENT_MODIFICATION DISPLAY=unset:)
