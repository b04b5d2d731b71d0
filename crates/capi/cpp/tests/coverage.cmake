# Fails if relevancy.h has a function or a constant that relevancy.hpp neither uses nor has a reason
# to leave out.
cmake_minimum_required(VERSION 3.20)

set(left_out
    # Its callback cannot stop it, so after an exception the other items would count as sent.
    rlv_sender_drain
    # These are for building with the header.
    RLV_API RLV_SHARED)

file(READ "${CMAKE_CURRENT_LIST_DIR}/../../include/relevancy.h" c_header)
file(READ "${CMAKE_CURRENT_LIST_DIR}/../include/relevancy.hpp" cpp_header)
string(REGEX REPLACE "//[^\n]*" "" cpp_code "${cpp_header}")
string(REGEX MATCHALL "(rlv|RLV)_[A-Za-z0-9_]+" used "${cpp_code}")
string(REGEX MATCHALL "RLV_CALL[ \n]+rlv_[a-z0-9_]+|#define RLV_[A-Z0-9_]+" declared "${c_header}")
list(TRANSFORM declared REPLACE "^[^ \n]+[ \n]+" "")
if(NOT "rlv_tick" IN_LIST declared OR NOT "RLV_OK" IN_LIST declared)
    message(FATAL_ERROR "This test can no longer read the declarations of relevancy.h.")
endif()

foreach(name IN LISTS declared)
    if(name IN_LIST used AND name IN_LIST left_out)
        message(SEND_ERROR "relevancy.hpp uses ${name}: remove it from `left_out`.")
    elseif(NOT name IN_LIST used AND NOT name IN_LIST left_out)
        message(SEND_ERROR "Wrap ${name} in relevancy.hpp, or add it to `left_out` with a reason.")
    endif()
endforeach()
