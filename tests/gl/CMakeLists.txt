find_package(OpenGL REQUIRED COMPONENTS OpenGL GLX)
find_package(X11 REQUIRED)

mural_test_program(gl_tests
    ../platform/choice_test.cpp
    ../platform/x11_test.cpp
    color_test.cpp
    context_test.cpp
    drawing.cpp
    driver.cpp
    export_test.cpp
    guest_test.cpp
    host_state.cpp
    readback_test.cpp
    render_target_test.cpp
    texture_test.cpp
    tiling_test.cpp)
target_link_libraries(gl_tests PRIVATE mural::mural OpenGL::OpenGL OpenGL::GLX X11::X11)
# Xlib makes a macro of Bool.
set_source_files_properties(../platform/x11_test.cpp driver.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Runs gl_tests on one of the drivers that driver.cpp knows, with the `NAME=VALUE` settings that select it.
function(mural_driver_test driver)
    mural_test(gl_${driver} gl_tests
        ENVIRONMENT MURAL_TEST_DRIVER=${driver} LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa ${ARGN})
    if(NOT driver MATCHES "glx")
        set_tests_properties(gl_${driver} PROPERTIES ENVIRONMENT_MODIFICATION DISPLAY=unset:)
    endif()
endfunction()

mural_driver_test(llvmpipe_egl)
mural_driver_test(llvmpipe_glx)
mural_driver_test(softpipe GALLIUM_DRIVER=softpipe)
mural_driver_test(zink MESA_LOADER_DRIVER_OVERRIDE=zink)
# A name that is no software renderer's makes mural take the paths that are for GPUs.
mural_driver_test(zink_as_gpu MESA_LOADER_DRIVER_OVERRIDE=zink force_gl_renderer=pretend-GPU)
mural_driver_test(gles)
mural_driver_test(gles_3_0 MESA_GLES_VERSION_OVERRIDE=3.0)
mural_driver_test(2_1 MESA_EXTENSION_OVERRIDE=-GL_ARB_framebuffer_object)
mural_driver_test(3_1 MESA_EXTENSION_OVERRIDE=-GL_ARB_sync)

add_subdirectory(../examples ../examples)
