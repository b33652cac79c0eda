add_library(load_fuzzer_input OBJECT load_fuzzer.cpp)
mural_configure(load_fuzzer_input)
target_link_libraries(load_fuzzer_input PUBLIC mural::scene test_support mural_dependency::minizip)

if(MURAL_BUILD_FUZZER)
    target_compile_options(mural_scene PRIVATE -fsanitize=fuzzer-no-link)
    mural_executable(load_fuzzer)
    target_link_libraries(load_fuzzer PRIVATE load_fuzzer_input)
    target_link_options(load_fuzzer PRIVATE -fsanitize=fuzzer)
    # The seeds include each input that has shown a fault.
    add_test(NAME fuzz_seeds COMMAND load_fuzzer -runs=0 -timeout=20 ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
endif()
