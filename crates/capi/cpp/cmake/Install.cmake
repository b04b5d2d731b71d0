# Installs the headers, the library and the files that find_package(Relevancy) reads.

# A game that fetches Relevancy does not want it in its own installation.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR OR CMAKE_SOURCE_DIR STREQUAL repository)
    set(is_top_level ON)
else()
    set(is_top_level OFF)
endif()
option(RELEVANCY_INSTALL "Add the rules that install Relevancy" ${is_top_level})
if(NOT RELEVANCY_INSTALL)
    return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Relevancy")
get_filename_component(library_name "${library}" NAME)
_relevancy_import_library("${library}" import_library)
configure_package_config_file(cmake/RelevancyConfig.cmake.in RelevancyConfig.cmake
    INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
# The header only ever grows, so a newer package serves a program that asks for an older one.
write_basic_package_version_file(RelevancyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(FILES include/relevancy.hpp ../include/relevancy.h TYPE INCLUDE)
install(FILES "${library}" ${import_library} TYPE LIB)
install(FILES ../LICENSE-APACHE ../LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/Relevancy")
install(FILES cmake/RelevancyTarget.cmake "${PROJECT_BINARY_DIR}/RelevancyConfig.cmake"
              "${PROJECT_BINARY_DIR}/RelevancyConfigVersion.cmake" DESTINATION "${package_dir}")
