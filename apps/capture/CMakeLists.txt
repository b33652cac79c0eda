# The library that `mural capture` preloads. Every process that a launch script starts loads it, so it needs
# nothing but the C library: the command does the compressing and writing.
add_library(mural_capture MODULE
    context.cpp
    copies.cpp
    delivery.cpp
    driver.cpp
    framebuffer.cpp
    gl.cpp
    glsl.cpp
    handlers.cpp
    interpose.cpp
    lists.cpp
    memory.cpp
    probe.cpp
    programs.cpp
    recording.cpp
    replay.cpp
    scope.cpp
    side_effects.cpp
    sources.cpp
    take.cpp
    twins.cpp
    weave.cpp)
mural_configure(mural_capture)
set(folder ${CMAKE_INSTALL_LIBDIR}/mural)
set_target_properties(mural_capture PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(mural_capture PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(mural_capture SYSTEM PRIVATE ${MURAL_GL_INCLUDE_DIR} ${MURAL_EGL_INCLUDE_DIR})
# A sanitizer's run time cannot be loaded into a program that was built without it.
target_compile_options(mural_capture PRIVATE -ftls-model=initial-exec -fno-sanitize=all)
# A program may bring a C++ library of its own, and an older one.
target_link_options(mural_capture PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--no-undefined,--gc-sections)
target_link_libraries(mural_capture PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_source_files_properties(interpose.cpp PROPERTIES COMPILE_OPTIONS -O2)

if(MURAL_INSTALL)
    install(TARGETS mural_capture DESTINATION ${folder})
endif()

# Where the command finds it: once installed, and in the build tree.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE libraries)
set(file $<TARGET_FILE_NAME:mural_capture>)
add_dependencies(mural_command mural_capture)
set_source_files_properties(../cli/capture/program.cpp TARGET_DIRECTORY mural_command PROPERTIES
    COMPILE_DEFINITIONS "MURAL_CAPTURE_INSTALLED=\"${libraries}/mural/${file}\";MURAL_CAPTURE_BUILT=\"../${folder}/${file}\"")
target_include_directories(mural_command SYSTEM PRIVATE ${MURAL_X11_INCLUDE_DIR})
target_link_libraries(mural_command PRIVATE ${CMAKE_DL_LIBS})
target_sources(mural_command PRIVATE
    ../cli/capture.cpp
    ../cli/capture/desktop.cpp
    ../cli/capture/program.cpp
    ../cli/capture/shots.cpp
    ../cli/capture/triggers.cpp)
