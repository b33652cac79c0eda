# Installs the build, moves the prefix, builds a user's project against it, and has the installed command
# check that project's picture.

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/first)
file(RENAME ${SCRATCH}/first ${SCRATCH}/moved)
run(${CMAKE_COMMAND} -G Ninja -S ${CMAKE_CURRENT_LIST_DIR} -B ${SCRATCH}/build -DCMAKE_PREFIX_PATH=${SCRATCH}/moved)
run(${CMAKE_COMMAND} --build ${SCRATCH}/build)
run(${SCRATCH}/build/consumer ${SCRATCH}/library.png)
run(${SCRATCH}/moved/bin/mural render -o ${SCRATCH}/command.png --size 160x100
    --reference ${SCRATCH}/library.png --reference-threshold 0)
if(CMAKE_HOST_LINUX)
    # It fails unless it finds its library.
    run(${SCRATCH}/moved/bin/mural capture -o ${SCRATCH}/shot.png -- grep --quiet ${SCRATCH}/moved/.*capture /proc/self/maps)
endif()
