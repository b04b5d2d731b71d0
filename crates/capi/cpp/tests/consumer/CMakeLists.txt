# A game's project. check.cmake copies it out of the tree, and builds it in both ways.
cmake_minimum_required(VERSION 3.20)
project(Game LANGUAGES CXX)

# The package must raise this to C++17 by itself.
set(CMAKE_CXX_STANDARD 11)

if(FETCH_FROM)
    include(FetchContent)
    FetchContent_Declare(Relevancy SOURCE_DIR "${FETCH_FROM}")
    FetchContent_MakeAvailable(Relevancy)
else()
    find_package(Relevancy 0.1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE Relevancy::relevancy)
