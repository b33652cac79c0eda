# What the examples and the tests need only on Windows.

enable_language(RC)
add_library(windows_manifest OBJECT program.rc)
set_property(SOURCE program.rc PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/program.manifest)
target_sources(windows_manifest INTERFACE $<TARGET_OBJECTS:windows_manifest>)
target_link_options(windows_manifest INTERFACE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)

# opengl32.dll stops at OpenGL 1.1. This stands in for the loader that a real program has.
file(STRINGS ${MURAL_GL_INCLUDE_DIR}/GL/glext.h prototypes REGEX "^GLAPI .*APIENTRY gl")
list(JOIN prototypes "" prototypes)
string(REGEX REPLACE "GLAPI [^(]*APIENTRY (gl[A-Za-z0-9_]+) [^)]*\\);?" "#define \\1(...) LOOK_UP_GL(\\1)(__VA_ARGS__)\n"
    lookups "${prototypes}")
configure_file(windows_gl.hpp.in include/windows_gl.hpp @ONLY)
add_library(OpenGL::OpenGL INTERFACE IMPORTED GLOBAL)
target_include_directories(OpenGL::OpenGL INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include ${MURAL_GL_INCLUDE_DIR})
target_link_libraries(OpenGL::OpenGL INTERFACE opengl32)
