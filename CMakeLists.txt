cmake_minimum_required(VERSION 3.20)
project(ctfprobe VERSION 1.0.0 LANGUAGES C)

option(CTFP_SIM "Build the simulation, if Verilator is there" ON)
option(CTFP_TESTS "Build the tests" OFF)
option(CTFP_WERROR "Treat compiler warnings as errors" OFF)
option(CTFP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CTFP_FUZZ "Build the fuzz targets with libFuzzer; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)

# For C only: the C++ is Verilator's output and a thin shim.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wvla $<$<BOOL:${CTFP_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

if(CTFP_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers}>")
    add_link_options(${sanitizers})
endif()

if(CTFP_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(CTFP_SIM)
    find_program(VERILATOR_PROGRAM verilator HINTS $ENV{VERILATOR_ROOT}/bin)
    if(NOT VERILATOR_PROGRAM)
        message(WARNING "'ctfprobe sim' is left out: it needs Verilator and a C++ compiler")
        set(CTFP_SIM OFF)
    endif()
endif()

add_subdirectory(host)
if(CTFP_SIM)
    add_subdirectory(sim)
endif()
add_subdirectory(packaging)
if(CTFP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
