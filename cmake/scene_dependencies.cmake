# The libraries that only mural::scene links. The installed package reads this file too.

find_package(OpenEXR REQUIRED)
find_package(pugixml REQUIRED)
mural_find_library(assimp HEADER assimp/Importer.hpp NAMES assimp REQUIRED)
mural_find_library(draco HEADER draco/compression/decode.h NAMES draco REQUIRED)
mural_find_library(meshoptimizer HEADER meshoptimizer.h NAMES meshoptimizer REQUIRED)
mural_find_library(minizip HEADER minizip/unzip.h NAMES minizip REQUIRED)
mural_find_library(spng HEADER spng.h NAMES spng REQUIRED)
mural_find_library(stb HEADER stb/stb_image.h NAMES stb REQUIRED)
mural_find_library(turbojpeg HEADER turbojpeg.h NAMES turbojpeg REQUIRED)
