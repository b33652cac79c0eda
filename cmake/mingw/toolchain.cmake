# Cross-builds for 64-bit Windows with Debian's MinGW, and runs the results under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# Unoptimised templates need more sections than a plain object file holds.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# A program that lacks a DLL ends without a word, so these need none.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(ZLIB_USE_STATIC_LIBS ON)
# GNU ld takes ten seconds or more for each program, and LLD a fraction of one.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -B\"${CMAKE_CURRENT_LIST_DIR}/lld\"")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})

set(CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_FIND_ROOT_PATH}/lib/pkgconfig)

# Debian has these for Linux only. The files beside this one take their headers or their sources.
foreach(package IN ITEMS fmt glm GTest)
    set(${package}_DIR ${CMAKE_CURRENT_LIST_DIR} CACHE PATH "")
endforeach()
