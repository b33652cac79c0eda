# The tests on Windows: this folder's own, and those of the others that need nothing from POSIX.

# Leaves tests out of a run. The reasons stand where the lists are.
function(mural_filter variable)
    list(JOIN ARGN ":" names)
    set(${variable} --gtest_filter=-${names} PARENT_SCOPE)
endfunction()

mural_test_program(image_tests
    ../core/pixels_test.cpp
    ../core/workers_test.cpp
    ../image/samples.cpp
    ../image/sink_test.cpp
    ../tiling/assembler_test.cpp
    ../tiling/sizing_test.cpp)
mural_test(image image_tests)

mural_test_program(gl_tests
    ../gl/color_test.cpp
    ../gl/context_test.cpp
    ../gl/drawing.cpp
    ../gl/driver.cpp
    ../gl/export_test.cpp
    ../gl/guest_test.cpp
    ../gl/host_state.cpp
    ../gl/readback_test.cpp
    ../gl/render_target_test.cpp
    ../gl/texture_test.cpp
    ../gl/tiling_test.cpp
    ../platform/choice_test.cpp)
target_link_libraries(gl_tests PRIVATE mural::mural OpenGL::OpenGL)
mural_test(gl_wgl gl_tests ENVIRONMENT MURAL_TEST_DRIVER=wgl)
