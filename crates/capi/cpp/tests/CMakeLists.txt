# The flags are those of GCC and Clang.
function(relevancy_be_strict target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror ${ARGN})
    # An imported target's headers would otherwise count as the system's, and give no warnings.
    set_target_properties(${target} PROPERTIES
        NO_SYSTEM_FROM_IMPORTED ON CXX_STANDARD 17 CXX_EXTENSIONS OFF)
endfunction()

function(relevancy_add_tests name)
    add_executable(${name} runner.cpp facts.cpp parts.cpp sending.cpp)
    target_link_libraries(${name} PRIVATE Relevancy::relevancy)
    relevancy_be_strict(${name} ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

relevancy_add_tests(with_exceptions)
relevancy_add_tests(without_exceptions -fno-exceptions -fno-rtti)

relevancy_be_strict(relevancy_server -fno-exceptions -fno-rtti)
add_test(NAME server COMMAND relevancy_server)
add_test(NAME coverage COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/coverage.cmake")

add_executable(royale ../bench/royale.cpp)
target_link_libraries(royale PRIVATE Relevancy::relevancy)
relevancy_be_strict(royale -O2)
set_target_properties(royale PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
