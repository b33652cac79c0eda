mural_test_program(scene_tests
    assets_test.cpp
    exported_files_test.cpp
    geometry_test.cpp
    gltf_test.cpp
    graph_test.cpp
    limits_test.cpp
    look_test.cpp
    mesh_formats_test.cpp
    studio.cpp)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/scene_dependencies.cmake)
target_link_libraries(scene_tests PRIVATE mural::scene glm::glm nlohmann_json::nlohmann_json
    mural_dependency::meshoptimizer mural_dependency::minizip)
mural_test(scene scene_tests)
mural_test(scene_zink scene_tests ENVIRONMENT LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink
    ARGUMENTS --gtest_filter=Look*:Graph*)

add_subdirectory(../fuzz ../fuzz)
