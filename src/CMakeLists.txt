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
    image/file_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp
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
    Threads::Threads fmt::fmt ZLIB::ZLIB $<BUILD_INTERFACE:glm::glm>)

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

mural_image_feature(LIBDEFLATE LIBRARIES mural_dependency::deflate)
mural_image_feature(ISAL LIBRARIES mural_dependency::isal)
mural_image_feature(JPEG LIBRARIES JPEG::JPEG mural_dependency::lcms
    SOURCES image/icc.cpp image/jpeg.cpp image/jpeg_encoder.cpp)
mural_image_feature(TIFF LIBRARIES TIFF::TIFF mural_dependency::lcms
    SOURCES image/icc.cpp image/tiff.cpp image/tiff_file.cpp)
mural_image_feature(EXR LIBRARIES mural_dependency::exr SOURCES image/exr.cpp)

if(NOT MURAL_BUILD_GL)
    return()
endif()

mural_library(mural mural
    platform/devices.cpp
    platform/surface_format.cpp
    gl/context.cpp
    gl/context_state.cpp
    gl/draw_texture.cpp
    gl/framebuffer.cpp
    gl/framebuffer_target.cpp
    gl/functions.cpp
    gl/headless.cpp
    gl/pbuffer_target.cpp
    gl/pixel_source.cpp
    gl/program.cpp
    gl/readback.cpp
    gl/render_target.cpp
    gl/shader_resolve.cpp
    gl/state_guard.cpp
    gl/texture.cpp
    gl/texture_lock.cpp
    gl/export/color_stream.cpp
    gl/export/export.cpp
    gl/export/layer_stream.cpp
    gl/export/layout.cpp
    gl/export/outputs.cpp
    gl/export/painter.cpp
    gl/export/sweep.cpp
    view/canvas.cpp
    view/resolution.cpp
    view/session.cpp
    view/view.cpp)
mural_embed(mural gl/shaders/draw_texture.glsl gl/shaders/pack.glsl gl/shaders/screen.glsl
    gl/shaders/resolve.glsl gl/shaders/shrink.glsl gl/shaders/srgb.glsl)
target_link_libraries(mural PUBLIC mural::image PRIVATE Threads::Threads fmt::fmt ${CMAKE_DL_LIBS})

# Only headers: the drivers are opened at run time.
find_path(MURAL_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)
target_include_directories(mural SYSTEM PRIVATE ${MURAL_GL_INCLUDE_DIR})
if(WIN32)
    target_sources(mural PRIVATE
        platform/routes_windows.cpp
        platform/shared_library_windows.cpp
        platform/wgl.cpp
        platform/wgl_driver.cpp
        platform/win32.cpp
        view/win32_input.cpp
        view/win32_window.cpp)
    target_link_libraries(mural PRIVATE comctl32 gdi32 user32)
else()
    find_path(MURAL_EGL_INCLUDE_DIR EGL/eglext.h REQUIRED)
    find_path(MURAL_X11_INCLUDE_DIR X11/Xlibint.h REQUIRED)
    target_include_directories(mural SYSTEM PRIVATE ${MURAL_EGL_INCLUDE_DIR} ${MURAL_X11_INCLUDE_DIR})
    target_sources(mural PRIVATE
        platform/egl.cpp
        platform/glx.cpp
        platform/routes_linux.cpp
        platform/shared_library_posix.cpp
        platform/x11.cpp
        view/x11_input.cpp
        view/x11_window.cpp)
    # Xlibint.h makes macros of min and max.
    set_source_files_properties(platform/x11.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

if(MURAL_BUILD_SCENE)
    add_subdirectory(scene)
endif()
