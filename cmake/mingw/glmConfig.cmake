include(${CMAKE_CURRENT_LIST_DIR}/borrow_headers.cmake)
mural_borrow_headers(glm)
