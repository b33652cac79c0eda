include(${CMAKE_CURRENT_LIST_DIR}/borrow_headers.cmake)
mural_borrow_headers(fmt FMT_HEADER_ONLY)
