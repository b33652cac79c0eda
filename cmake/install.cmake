include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mural)
get_property(libraries GLOBAL PROPERTY MURAL_LIBRARIES)
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH $ORIGIN)

install(TARGETS ${libraries} EXPORT mural)
install(DIRECTORY include/mural TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(MURAL_BUILD_APPS)
    install(TARGETS mural_command)
endif()

install(EXPORT mural NAMESPACE mural:: FILE muralTargets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/muralConfig.cmake.in muralConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(muralConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/muralConfig.cmake ${PROJECT_BINARY_DIR}/muralConfigVersion.cmake
    cmake/dependencies.cmake cmake/scene_dependencies.cmake DESTINATION ${package_folder})
