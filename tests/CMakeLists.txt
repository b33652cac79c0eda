find_package(GTest REQUIRED)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_support STATIC support/files.cpp support/pictures.cpp support/process.cpp)
mural_configure(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC mural::image fmt::fmt GTest::gmock rapidcheck PRIVATE PNG::PNG)

# Makes a program of tests. They are built with little optimisation, which halves the time to compile them.
function(mural_test_program target)
    mural_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE test_support GTest::gmock_main)
    target_compile_options(${target} PRIVATE -O1)
endfunction()

# Runs a program of tests, with `NAME=VALUE` settings after ENVIRONMENT and arguments after ARGUMENTS.
function(mural_test name target)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ENVIRONMENT;ARGUMENTS")
    add_test(NAME ${name} COMMAND ${target} --gtest_brief=1 ${arg_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1;${arg_ENVIRONMENT}" TIMEOUT 600)
endfunction()

add_subdirectory(image)
add_subdirectory(gl)
add_subdirectory(view)
add_subdirectory(scene)
add_subdirectory(cli)
if(TARGET mural_capture)
    add_subdirectory(capture)
endif()
