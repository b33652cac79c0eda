find_package(PNG REQUIRED)

add_library(bench_support STATIC libpng_writer.cpp)
mural_configure(bench_support)
target_link_libraries(bench_support PUBLIC mural::image fmt::fmt PNG::PNG)

foreach(name IN ITEMS export offscreen pictures view)
    mural_executable(bench_${name} ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE bench_support example_graphics test_support)
endforeach()
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(bench_export PRIVATE example_teapot TIFF::TIFF)
