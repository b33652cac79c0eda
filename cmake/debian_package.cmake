# `cpack` in the build folder makes one .deb with the command, the libraries and the headers.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mural project")
set(CPACK_PACKAGE_DESCRIPTION "A C++ library, and a command that renders 3D files and captures OpenGL programs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
# These are opened at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libx11-6")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
