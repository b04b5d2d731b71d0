# Tests the C++ package against a prebuilt library, and builds the benchmark as WORK/royale:
#
#     cmake -DRELEVANCY_LIBRARY=<librelevancy_capi.a> -DWORK=<scratch folder> -P check.cmake
cmake_minimum_required(VERSION 3.20)

if(NOT RELEVANCY_LIBRARY OR NOT WORK)
    message(FATAL_ERROR "Pass -DRELEVANCY_LIBRARY=<library> and -DWORK=<scratch folder> before -P.")
endif()
get_filename_component(library "${RELEVANCY_LIBRARY}" ABSOLUTE)
get_filename_component(work "${WORK}" ABSOLUTE)
get_filename_component(repository "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(run)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE result OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(NOT result EQUAL 0)
        list(JOIN ARGN " " command)
        message(NOTICE "${log}")
        message(FATAL_ERROR "This failed (${result}): ${command}")
    endif()
endfunction()

function(build source folder)
    # Copying the library's debug information would take most of each link.
    run("${CMAKE_COMMAND}" -S "${source}" -B "${folder}" -DCMAKE_EXE_LINKER_FLAGS=-Wl,-S ${ARGN})
    run("${CMAKE_COMMAND}" --build "${folder}")
endfunction()

function(expect_refusal words)
    file(REMOVE_RECURSE "${work}/refused")
    execute_process(COMMAND "${CMAKE_COMMAND}" -S "${repository}" -B "${work}/refused" ${ARGN}
                    RESULT_VARIABLE result OUTPUT_QUIET ERROR_VARIABLE log)
    if(result EQUAL 0 OR NOT log MATCHES "${words}")
        message(FATAL_ERROR "${ARGN} should fail with \"${words}\", and gave: ${log}")
    endif()
endfunction()

message(STATUS "The tests, the example and the benchmark")
build("${CMAKE_CURRENT_LIST_DIR}" "${work}/package" "-DRELEVANCY_LIBRARY=${library}"
      -DRELEVANCY_TESTS=ON)
run("${CMAKE_CTEST_COMMAND}" --test-dir "${work}/package" --output-on-failure --no-tests=error)
file(COPY "${work}/package/royale" DESTINATION "${work}")

message(STATUS "A game through find_package")
file(REMOVE_RECURSE "${work}/installed" "${work}/moved" "${work}/game" "${work}/found"
     "${work}/fetched")
run("${CMAKE_COMMAND}" --install "${work}/package" --prefix "${work}/installed")
# An installation must work from wherever it is unpacked.
file(RENAME "${work}/installed" "${work}/moved")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/tests/consumer/" DESTINATION "${work}/game")
build("${work}/game" "${work}/found" "-DCMAKE_PREFIX_PATH=${work}/moved")
run("${work}/found/game")

message(STATUS "A game through FetchContent")
build("${work}/game" "${work}/fetched" "-DFETCH_FROM=${repository}" "-DRELEVANCY_LIBRARY=${library}")
run("${work}/fetched/game")

message(STATUS "A missing cargo, and a missing library")
expect_refusal("rustup" -DRELEVANCY_CARGO=OFF)
expect_refusal("full path" "-DRELEVANCY_LIBRARY=${work}/missing.a")
