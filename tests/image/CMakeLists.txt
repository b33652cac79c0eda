find_package(glm REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(TIFF REQUIRED)

mural_test_program(image_tests
    ../core/pixels_test.cpp
    ../core/workers_test.cpp
    ../tiling/assembler_test.cpp
    ../tiling/sizing_test.cpp
    ../tiling/tile_plan_test.cpp
    ../tiling/tile_test.cpp
    deep_zoom_test.cpp
    formats_test.cpp
    nothing_lost_test.cpp
    samples.cpp
    sink_test.cpp)
target_link_libraries(image_tests PRIVATE glm::glm OpenEXR::OpenEXR PNG::PNG TIFF::TIFF)
target_compile_definitions(image_tests PRIVATE
    MURAL_BROWSER_MODULES="${PROJECT_SOURCE_DIR}/build/browser/node_modules"
    MURAL_VIEW_PAGE="${CMAKE_CURRENT_SOURCE_DIR}/view_page.js")
mural_test(image image_tests)
