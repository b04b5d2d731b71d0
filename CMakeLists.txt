# The way in for CMake's FetchContent. docs/cpp.md describes the package.
cmake_minimum_required(VERSION 3.20)
project(RelevancyRepository LANGUAGES CXX)
add_subdirectory(crates/capi/cpp)
