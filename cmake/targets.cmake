# Settings for mural's own targets. Nothing here touches a parent project's flags.

function(mural_configure target)
    # The public headers also suit programs in C++20.
    target_compile_features(${target} PRIVATE cxx_std_23 INTERFACE cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        COMPILE_WARNING_AS_ERROR ${MURAL_WARNINGS_AS_ERRORS}
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
    if(MSVC)
        target_compile_options(${target} PRIVATE /utf-8 /bigobj)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic)
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX UNICODE WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
        set_target_properties(${target} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
    endif()
endfunction()

# Makes the library mural::NAME.
function(mural_library target name)
    add_library(${target} ${ARGN})
    add_library(mural::${name} ALIAS ${target})
    mural_configure(${target})
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        POSITION_INDEPENDENT_CODE ON
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    set_property(GLOBAL APPEND PROPERTY MURAL_LIBRARIES ${target})
    cmake_language(EVAL CODE "cmake_language(DEFER CALL mural_install_pkg_config ${target})")
endfunction()

function(mural_executable target)
    add_executable(${target} ${ARGN})
    mural_configure(${target})
endfunction()

# Turns each text file, say shaders/blur.glsl, into mural::embedded::blur_glsl in "embedded/blur_glsl.hpp".
function(mural_embed target)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        file(READ ${file} content)
        configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in ${target}-generated/embedded/${name}.hpp @ONLY)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}-generated)
endfunction()
