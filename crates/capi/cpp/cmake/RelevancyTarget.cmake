# Defines Relevancy::relevancy, in the same way for a source tree and for an installed package.

# Sets `out` to the import library that cargo puts beside a DLL, or to nothing for any other file.
function(_relevancy_import_library library out)
    get_filename_component(folder "${library}" DIRECTORY)
    if(NOT library MATCHES "\\.dll$")
        set(${out} "" PARENT_SCOPE)
    elseif(MINGW)
        set(${out} "${folder}/librelevancy_capi.dll.a" PARENT_SCOPE)
    else()
        set(${out} "${library}.lib" PARENT_SCOPE)
    endif()
endfunction()

# Any further arguments go to add_library().
function(_relevancy_add_target library includes)
    set(target Relevancy::relevancy)
    if(library MATCHES "\\.(a|lib)$")
        add_library(${target} STATIC IMPORTED ${ARGN})
        # Rust's standard library needs these.
        if(WIN32)
            target_link_libraries(${target} INTERFACE advapi32 bcrypt dbghelp ntdll userenv ws2_32)
        else()
            target_link_libraries(${target} INTERFACE ${CMAKE_DL_LIBS} m)
        endif()
    else()
        add_library(${target} SHARED IMPORTED ${ARGN})
        target_compile_definitions(${target} INTERFACE RLV_SHARED)
        _relevancy_import_library("${library}" import_library)
        if(import_library)
            set_target_properties(${target} PROPERTIES IMPORTED_IMPLIB "${import_library}")
        else()
            # Cargo sets no soname, so linking by path would tie a program to this very file.
            set_target_properties(${target} PROPERTIES IMPORTED_NO_SONAME TRUE)
        endif()
    endif()
    if(NOT WIN32 AND NOT ANDROID)
        target_link_libraries(${target} INTERFACE pthread)
    endif()
    set_target_properties(${target} PROPERTIES
        IMPORTED_LOCATION "${library}"
        INTERFACE_INCLUDE_DIRECTORIES "${includes}"
        INTERFACE_COMPILE_FEATURES cxx_std_17)
endfunction()
