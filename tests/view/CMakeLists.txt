find_package(OpenGL REQUIRED COMPONENTS OpenGL GLX)
find_package(X11 REQUIRED COMPONENTS Xtst)

add_library(test_desktop STATIC desktop.cpp)
mural_configure(test_desktop)
target_link_libraries(test_desktop PUBLIC mural::mural OpenGL::OpenGL PRIVATE X11::X11 X11::Xtst)

get_property(examples GLOBAL PROPERTY MURAL_EXAMPLES)
mural_test_program(view_tests programs_test.cpp resolution_test.cpp view_test.cpp)
add_dependencies(view_tests mural_command ${examples})
target_link_libraries(view_tests PRIVATE test_desktop)
mural_test(view view_tests)
# It has the screen and the pointer to itself, and waits for what it sees.
set_tests_properties(view PROPERTIES RUN_SERIAL ON)

# scripts/test-sanitizers runs this.
mural_executable(view_stress stress.cpp)
target_link_libraries(view_stress PRIVATE test_desktop)
