include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mural)
get_property(libraries GLOBAL PROPERTY MURAL_LIBRARIES)
# To leave room for a later search path, CMake would add empty entries, which stand for the current folder.
set(search BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(${libraries} PROPERTIES ${search} INSTALL_RPATH $ORIGIN)

install(TARGETS ${libraries} EXPORT mural)
install(DIRECTORY include/mural TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(MURAL_BUILD_APPS)
    set_target_properties(mural_command PROPERTIES ${search} INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
    install(TARGETS mural_command)
    install(FILES apps/cli/mural.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
endif()

# Installs what `mural manual --format FORMAT` prints.
function(mural_install_manual format file folder)
    add_custom_command(OUTPUT ${file} COMMAND mural_command manual --format ${format} > ${file} DEPENDS mural_command)
    add_custom_target(mural_manual_${format} ALL DEPENDS ${file})
    install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${folder} ${ARGN})
endfunction()

if(MURAL_BUILD_APPS AND NOT CMAKE_CROSSCOMPILING)
    mural_install_manual(man mural.1 ${CMAKE_INSTALL_MANDIR}/man1)
    mural_install_manual(bash mural.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME mural)
    mural_install_manual(zsh _mural ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
    mural_install_manual(fish mural.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

install(EXPORT mural NAMESPACE mural:: FILE muralTargets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/muralConfig.cmake.in muralConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(muralConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/muralConfig.cmake ${PROJECT_BINARY_DIR}/muralConfigVersion.cmake
    cmake/dependencies.cmake cmake/scene_dependencies.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    include(${CMAKE_CURRENT_LIST_DIR}/debian_package.cmake)
endif()
