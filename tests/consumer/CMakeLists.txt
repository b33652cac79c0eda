# A user's project, which scripts/test-packages builds.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(MURAL_URL)
    include(FetchContent)
    FetchContent_Declare(mural GIT_REPOSITORY ${MURAL_URL} GIT_TAG ${MURAL_TAG})
    FetchContent_MakeAvailable(mural)
    if(CMAKE_BUILD_TYPE OR NOT CMAKE_CXX_FLAGS STREQUAL "$ENV{CXXFLAGS}" OR TARGET image_tests)
        message(FATAL_ERROR "mural changed its parent's settings, or added its tests")
    endif()
else()
    find_package(mural REQUIRED)
endif()

if(TARGET mural::scene)
    add_executable(consumer consumer.cpp)
    target_link_libraries(consumer PRIVATE mural::scene)
endif()
