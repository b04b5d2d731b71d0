# Adds the target relevancy_cargo, which builds the Rust library, and sets `out` to that file's path.
function(_relevancy_build_with_cargo repository out)
    if(CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "To cross-compile, run `cargo build --release -p relevancy-capi "
                            "--target <triple>`, and set RELEVANCY_LIBRARY to the library.")
    endif()
    find_program(RELEVANCY_CARGO cargo PATHS ENV CARGO_HOME "$ENV{HOME}/.cargo"
                 "$ENV{USERPROFILE}/.cargo" PATH_SUFFIXES bin DOC "Rust's build tool")
    if(NOT RELEVANCY_CARGO)
        message(FATAL_ERROR "Relevancy is built with cargo, which was not found. Install Rust from "
                            "https://rustup.rs, or set RELEVANCY_LIBRARY to a prebuilt library.")
    endif()

    set(target_dir "${CMAKE_CURRENT_BINARY_DIR}/cargo")
    if(NOT "$ENV{CARGO_TARGET_DIR}" STREQUAL "")
        get_filename_component(target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${repository}")
    endif()
    set(folder "${target_dir}/${RELEVANCY_CARGO_PROFILE}")
    if(RELEVANCY_CARGO_PROFILE STREQUAL "dev")
        set(folder "${target_dir}/debug")
    endif()
    if(RELEVANCY_SHARED AND WIN32)
        set(name relevancy_capi.dll)
    elseif(RELEVANCY_SHARED)
        set(name librelevancy_capi${CMAKE_SHARED_LIBRARY_SUFFIX})
    else()
        set(name ${CMAKE_STATIC_LIBRARY_PREFIX}relevancy_capi${CMAKE_STATIC_LIBRARY_SUFFIX})
    endif()
    _relevancy_import_library("${folder}/${name}" import_library)

    # It runs on every build, since only cargo knows whether the library is out of date.
    add_custom_target(relevancy_cargo ALL
        COMMAND "${RELEVANCY_CARGO}" build --locked -p relevancy-capi
                --profile "${RELEVANCY_CARGO_PROFILE}" --target-dir "${target_dir}"
        WORKING_DIRECTORY "${repository}"
        BYPRODUCTS "${CMAKE_CURRENT_BINARY_DIR}/lib/${name}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_CURRENT_BINARY_DIR}/lib"
        # The copy is CMake's own to clean, which a shared target folder is not.
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${folder}/${name}" ${import_library}
                "${CMAKE_CURRENT_BINARY_DIR}/lib"
        USES_TERMINAL VERBATIM)
    set(${out} "${CMAKE_CURRENT_BINARY_DIR}/lib/${name}" PARENT_SCOPE)
endfunction()
