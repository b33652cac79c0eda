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
    ../tiling/sizing_test.cpp
    files_test.cpp)
get_target_property(features mural_image COMPILE_DEFINITIONS)
set(format_TIFF [[{"a.tif","TIFF"}]])
set(format_JPEG [[{"a.jpg","JPEG"}]])
set(format_EXR [[{"a.exr","OpenEXR"}]])
foreach(name IN ITEMS TIFF JPEG EXR)
    if(NOT MURAL_HAS_${name} IN_LIST features)
        string(APPEND missing "${format_${name}},")
    endif()
endforeach()
set_property(SOURCE files_test.cpp PROPERTY COMPILE_DEFINITIONS "MURAL_MISSING_FORMATS=${missing}")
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
    ../platform/choice_test.cpp
    gl_addresses.cpp
    wgl_test.cpp)
target_link_libraries(gl_tests PRIVATE mural::mural OpenGL::OpenGL)
mural_filter(filter
    # They ask EGL and GLX. wgl_test.cpp has WGL's refusals.
    Contexts.WhenNoneWorks* Contexts.AnImpossibleRequest* Contexts.EachListedDevice*
    # They write TIFF, and read it with libvips.
    LayerOutputs.EachCanBeSavedAlone* Reading.AScreenshotEncodesAFloat*)
mural_test(gl_wgl gl_tests ARGUMENTS ${filter} ENVIRONMENT MURAL_TEST_DRIVER=wgl)
mural_test(gl_wgl_legacy gl_tests ARGUMENTS ${filter} ENVIRONMENT MURAL_TEST_DRIVER=wgl_legacy)
# OddHost sets state through functions that WGL hands out only with a newer context.
mural_test(gl_wgl_2_1 gl_tests ARGUMENTS ${filter}:OddHost.*
    ENVIRONMENT MURAL_TEST_DRIVER=wgl_2_1 MESA_EXTENSION_OVERRIDE=-GL_ARB_framebuffer_object)

# An object library, since it takes the place of two of the system's functions.
add_library(test_desktop OBJECT desktop.cpp)
mural_configure(test_desktop)
target_link_libraries(test_desktop PUBLIC mural::mural OpenGL::OpenGL test_support)

mural_test_program(view_tests ../view/view_test.cpp win32_view_test.cpp)
target_link_libraries(view_tests PRIVATE test_desktop)
mural_test(view view_tests)

mural_executable(view_stress ../view/stress.cpp)
target_link_libraries(view_stress PRIVATE test_desktop)
add_test(NAME view_stress COMMAND view_stress)
set_tests_properties(view_stress PROPERTIES TIMEOUT 600)

add_library(old_opengl32 MODULE old_opengl32.cpp)
mural_configure(old_opengl32)

get_property(examples GLOBAL PROPERTY MURAL_EXAMPLES)
mural_test_program(example_tests ../examples/examples_test.cpp programs_test.cpp)
add_dependencies(example_tests old_opengl32 ${examples})
target_link_libraries(example_tests PRIVATE test_desktop)
target_compile_definitions(example_tests PRIVATE OLD_OPENGL32="$<TARGET_FILE:old_opengl32>")
mural_filter(filter
    # It needs mural::scene.
    Examples.TheTeapot*
    # They ask EGL and ldd.
    Examples.WithNoDriver* Examples.PixelsFromTheCpu* Examples.AProgramThatCallsNoGl*)
mural_test(examples example_tests ARGUMENTS ${filter})

# Each needs the pointer and the keyboard to itself.
set_tests_properties(view examples PROPERTIES RUN_SERIAL ON)
