find_package(GTest REQUIRED)

add_library(test_support STATIC support/files.cpp support/pictures.cpp)
mural_configure(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC mural::image fmt::fmt GTest::gmock)
if(WIN32)
    target_sources(test_support PRIVATE windows/process.cpp windows/read_png.cpp)
    target_link_libraries(test_support PUBLIC windows_manifest PRIVATE ole32 windowscodecs)
else()
    find_package(PNG REQUIRED)
    find_package(rapidcheck REQUIRED)
    target_sources(test_support PRIVATE support/process.cpp support/read_png.cpp)
    target_link_libraries(test_support PUBLIC rapidcheck PRIVATE PNG::PNG)
endif()

# Makes a program of tests. They are built with little optimisation, which halves the time to compile them.
function(mural_test_program target)
    mural_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE test_support GTest::gmock_main)
    target_compile_options(${target} PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:-O1>)
endfunction()

# Runs a program of tests, with `NAME=VALUE` settings after ENVIRONMENT and arguments after ARGUMENTS.
function(mural_test name target)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;ARGUMENTS")
    add_test(NAME ${name} COMMAND ${target} --gtest_brief=1 ${arg_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1;${arg_ENVIRONMENT}" TIMEOUT 600)
endfunction()

if(WIN32)
    add_subdirectory(windows)
    return()
endif()

add_subdirectory(image)
add_subdirectory(gl)
add_subdirectory(scene)
add_subdirectory(cli)
