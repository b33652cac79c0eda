# The libraries that mural links. The installed package reads this file too, since a static mural
# needs them again when the user's program is linked.

# Makes the target mural_dependency::NAME for a library that has no CMake package everywhere.
function(mural_find_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "REQUIRED" "HEADER;FOLDER" "NAMES")
    if(arg_REQUIRED)
        set(required REQUIRED)
    endif()
    find_path(MURAL_${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDER} ${required})
    find_library(MURAL_${name}_LIBRARY NAMES ${arg_NAMES} ${required})
    if(MURAL_${name}_INCLUDE_DIR AND MURAL_${name}_LIBRARY AND NOT TARGET mural_dependency::${name})
        add_library(mural_dependency::${name} UNKNOWN IMPORTED)
        set_target_properties(mural_dependency::${name} PROPERTIES
            IMPORTED_LOCATION ${MURAL_${name}_LIBRARY}
            INTERFACE_INCLUDE_DIRECTORIES ${MURAL_${name}_INCLUDE_DIR})
    endif()
endfunction()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)

# Without one of these, mural compresses more slowly or refuses that format by name.
mural_find_library(deflate HEADER libdeflate.h NAMES deflate)
mural_find_library(isal HEADER isa-l/igzip_lib.h NAMES isal isa-l)
mural_find_library(lcms HEADER lcms2.h NAMES lcms2)
# On Windows, OpenEXR's file has only a versioned name.
mural_find_library(exr HEADER openexr.h FOLDER OpenEXR
    NAMES OpenEXRCore OpenEXRCore-3_4 OpenEXRCore-3_3 OpenEXRCore-3_2 OpenEXRCore-3_1)
find_package(TIFF 4.5 QUIET)
find_package(JPEG QUIET)
