include(${PROJECT_SOURCE_DIR}/cmake/scene_dependencies.cmake)
find_package(nlohmann_json REQUIRED)
find_path(MURAL_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

mural_library(mural_scene scene
    built_in.cpp
    deform.cpp
    framing.cpp
    graph.cpp
    mesh_tools.cpp
    normals.cpp
    shapes.cpp
    stage.cpp
    draw/draw_list.cpp
    draw/feeder.cpp
    draw/gpu_mesh.cpp
    draw/lamps.cpp
    draw/lens.cpp
    draw/panorama.cpp
    draw/renderer.cpp
    draw/shot.cpp
    draw/store.cpp
    draw/surface.cpp
    load/3mf.cpp
    load/assets.cpp
    load/assimp.cpp
    load/classic_material.cpp
    load/gltf.cpp
    load/gltf_file.cpp
    load/gltf_material.cpp
    load/gltf_mesh.cpp
    load/load.cpp
    load/mtl.cpp
    load/obj.cpp
    load/off.cpp
    load/ply.cpp
    load/ply_file.cpp
    load/polygons.cpp
    load/read_image.cpp
    load/stl.cpp
    load/text_reader.cpp
    load/triangulate.cpp
    load/uri.cpp)
mural_embed(mural_scene shaders/display.glsl shaders/fragment.glsl shaders/occlusion.glsl shaders/occlusion_blur.glsl
    shaders/sky.glsl shaders/surroundings.glsl shaders/vertex.glsl shaders/widen.glsl)
target_include_directories(mural_scene SYSTEM PRIVATE ${MURAL_GL_INCLUDE_DIR} ${MURAL_FAST_FLOAT_INCLUDE_DIR})
# stb comes before Draco, which exports an older copy of it.
target_link_libraries(mural_scene PUBLIC mural::mural PRIVATE
    fmt::fmt OpenEXR::OpenEXR pugixml::pugixml mural_dependency::stb
    mural_dependency::assimp mural_dependency::draco mural_dependency::meshoptimizer mural_dependency::minizip
    mural_dependency::spng mural_dependency::turbojpeg $<BUILD_INTERFACE:glm::glm> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
