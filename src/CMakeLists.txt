find_package(glm REQUIRED)

mural_library(mural_image image
    core/convert.cpp
    core/geometry.cpp
    core/image.cpp
    core/srgb.cpp
    core/workers.cpp
    image/bmp.cpp
    image/deep_zoom.cpp
    image/deep_zoom_folder.cpp
    image/deflate.cpp
    image/file_posix.cpp
    image/image_file.cpp
    image/output_file.cpp
    image/png.cpp
    image/png_filter.cpp
    image/pyramid.cpp
    image/raw.cpp
    image/shrink.cpp
    image/sink.cpp
    tiling/assembler.cpp
    tiling/sizing.cpp
    tiling/tile.cpp
    tiling/tile_plan.cpp)
mural_embed(mural_image image/deep_zoom.html)
target_link_libraries(mural_image PRIVATE
    Threads::Threads fmt::fmt ZLIB::ZLIB mural_dependency::deflate $<BUILD_INTERFACE:glm::glm>)

function(mural_image_feature name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES")
    foreach(library IN LISTS arg_LIBRARIES)
        if(NOT TARGET ${library})
            message(STATUS "mural: building without ${name}, as ${library} was not found")
            return()
        endif()
    endforeach()
    target_sources(mural_image PRIVATE ${arg_SOURCES})
    target_link_libraries(mural_image PRIVATE ${arg_LIBRARIES})
    target_compile_definitions(mural_image PRIVATE MURAL_HAS_${name})
endfunction()

mural_image_feature(ISAL LIBRARIES mural_dependency::isal)
mural_image_feature(JPEG LIBRARIES JPEG::JPEG mural_dependency::lcms SOURCES image/icc.cpp image/jpeg.cpp)
mural_image_feature(TIFF LIBRARIES TIFF::TIFF mural_dependency::lcms
    SOURCES image/icc.cpp image/tiff.cpp image/tiff_file.cpp)
mural_image_feature(EXR LIBRARIES mural_dependency::exr SOURCES image/exr.cpp)
