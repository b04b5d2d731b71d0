cmake_minimum_required(VERSION 3.20)

# The version is written only in the workspace's manifest.
get_filename_component(repository "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(STRINGS "${repository}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Relevancy VERSION ${version} LANGUAGES CXX)

option(RELEVANCY_SHARED "Link the shared library that cargo builds, and not the static one" OFF)
option(RELEVANCY_EXAMPLES "Build the example server" OFF)
option(RELEVANCY_TESTS "Build the tests, the example server and the benchmark" OFF)
set(RELEVANCY_LIBRARY "" CACHE FILEPATH "A prebuilt relevancy_capi library, in place of cargo's")
set(RELEVANCY_CARGO_PROFILE release CACHE STRING "The profile with which cargo builds")

include(cmake/RelevancyTarget.cmake)
if(RELEVANCY_LIBRARY)
    set(library "${RELEVANCY_LIBRARY}")
    if(NOT IS_ABSOLUTE "${library}" OR NOT EXISTS "${library}" OR IS_DIRECTORY "${library}")
        message(FATAL_ERROR "RELEVANCY_LIBRARY is not the full path of a file: ${library}")
    endif()
else()
    include(cmake/Cargo.cmake)
    _relevancy_build_with_cargo("${repository}" library)
endif()
_relevancy_add_target("${library}" "${PROJECT_SOURCE_DIR}/include;${repository}/crates/capi/include"
                      GLOBAL)
if(NOT RELEVANCY_LIBRARY)
    add_dependencies(Relevancy::relevancy relevancy_cargo)
endif()

include(cmake/Install.cmake)

if(RELEVANCY_EXAMPLES OR RELEVANCY_TESTS)
    add_executable(relevancy_server examples/server.cpp)
    target_link_libraries(relevancy_server PRIVATE Relevancy::relevancy)
    set_target_properties(relevancy_server PROPERTIES
        OUTPUT_NAME server RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
endif()
if(RELEVANCY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
