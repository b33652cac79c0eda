find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

mural_executable(mural_command
    cli/batch.cpp
    cli/flags.cpp
    cli/info.cpp
    cli/main.cpp
    cli/manual.cpp
    cli/names.cpp
    cli/progress_bar.cpp
    cli/reference.cpp
    cli/render.cpp
    cli/sequence.cpp
    cli/shard.cpp
    cli/spawn.cpp
    cli/suggestion.cpp
    cli/trial.cpp
    cli/values.cpp
    cli/video.cpp
    cli/view.cpp)
target_compile_definitions(mural_command PRIVATE MURAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(mural_command PRIVATE mural::scene CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
set_target_properties(mural_command PROPERTIES OUTPUT_NAME mural)
# Optimising the option parser takes a minute and gains nothing.
if(NOT MSVC)
    set_source_files_properties(cli/flags.cpp cli/info.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(capture)
endif()
