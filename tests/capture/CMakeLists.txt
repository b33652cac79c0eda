find_package(OpenGL REQUIRED COMPONENTS OpenGL GLX EGL)
find_package(X11 REQUIRED)
find_package(Qt6 QUIET COMPONENTS OpenGLWidgets)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(gtk QUIET IMPORTED_TARGET gtk+-3.0)
endif()

mural_test_program(capture_tests
    capture.cpp command_test.cpp desktop_test.cpp drawing_test.cpp glsl_test.cpp guest_test.cpp
    ${PROJECT_SOURCE_DIR}/apps/capture/glsl.cpp)
target_include_directories(capture_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(capture_tests PRIVATE
    CAPTURE_LIBRARY="../${CMAKE_INSTALL_LIBDIR}/mural/$<TARGET_FILE_NAME:mural_capture>")
target_link_libraries(capture_tests PRIVATE test_desktop)
add_dependencies(capture_tests mural_command)
mural_test(capture capture_tests ARGUMENTS --gtest_filter=-OnDesktop.*)
mural_test(capture_threaded_dispatch capture_tests ENVIRONMENT mesa_glthread=true ARGUMENTS --gtest_filter=*ists*)
mural_test(capture_desktop capture_tests ARGUMENTS --gtest_filter=OnDesktop.*)
# It has the keyboard to itself, and no other window may expose its own.
set_tests_properties(capture_desktop PROPERTIES RUN_SERIAL ON)

# Makes capture_NAME, which the tests find beside themselves. KIND is EXECUTABLE, or a kind of library.
function(capture_subject name kind)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
    list(TRANSFORM arg_SOURCES PREPEND subject/)
    if(kind STREQUAL EXECUTABLE)
        add_executable(capture_${name} ${arg_SOURCES})
    else()
        add_library(capture_${name} ${kind} ${arg_SOURCES})
    endif()
    mural_configure(capture_${name})
    set_target_properties(capture_${name} PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin BUILD_RPATH_USE_ORIGIN ON)
    target_compile_options(capture_${name} PRIVATE -O0)
    target_link_libraries(capture_${name} PUBLIC ${arg_LIBRARIES})
    add_dependencies(capture_tests capture_${name})
endfunction()

capture_subject(scenes SHARED
    SOURCES fixed_function.cpp framebuffers.cpp main.cpp shaders.cpp stage.cpp surface.cpp
    LIBRARIES mural::image OpenGL::OpenGL OpenGL::GLX OpenGL::EGL X11::X11 ${CMAKE_DL_LIBS})
capture_subject(subject EXECUTABLE SOURCES launcher.cpp LIBRARIES capture_scenes)
capture_subject(plugin_host EXECUTABLE SOURCES launcher.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(capture_plugin_host PRIVATE SUBJECT_PLUGIN="$ORIGIN/$<TARGET_FILE_NAME:capture_scenes>")
capture_subject(overlay MODULE SOURCES overlay.cpp LIBRARIES ${CMAKE_DL_LIBS})
capture_subject(static EXECUTABLE SOURCES static.cpp LIBRARIES -static)
if(Qt6_FOUND)
    capture_subject(qt EXECUTABLE SOURCES qt.cpp LIBRARIES capture_scenes Qt6::OpenGLWidgets)
endif()
if(gtk_FOUND)
    capture_subject(gtk EXECUTABLE SOURCES gtk.cpp LIBRARIES capture_scenes PkgConfig::gtk)
endif()
