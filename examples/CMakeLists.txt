find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(OpenSceneGraph QUIET COMPONENTS osgViewer)

add_library(example_graphics STATIC common/city.cpp common/graphics.cpp common/lettering.cpp)
mural_configure(example_graphics)
target_link_libraries(example_graphics PUBLIC mural::mural glm::glm OpenGL::OpenGL)

# Makes the program example_NAME from NAME.cpp and these libraries.
function(mural_example name)
    mural_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE ${ARGN})
    set_property(GLOBAL APPEND PROPERTY MURAL_EXAMPLES example_${name})
endfunction()

mural_example(effects example_graphics)
mural_example(fixed_function example_graphics)
mural_example(poster example_graphics)
mural_example(record_frames example_graphics)
mural_example(shadow_map example_graphics)
mural_example(streamed_texture mural::mural)
mural_example(without_gl mural::image)

if(TARGET mural::scene)
    mural_example(teapot_texture example_graphics mural::scene)
endif()

if(OPENSCENEGRAPH_FOUND)
    mural_example(open_scene_graph mural::mural ${OPENSCENEGRAPH_LIBRARIES})
    target_include_directories(example_open_scene_graph SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
else()
    message(STATUS "mural: building without the OpenSceneGraph example, as that engine was not found")
endif()
