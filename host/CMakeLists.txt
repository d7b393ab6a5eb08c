find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate) # for its fast CRC-32
pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)

file(GLOB library_sources CONFIGURE_DEPENDS
    base/*.c model/*.c tsdl/*.c ctf2/*.c metadata/*.c
    decode/*.c source/*.c query/*.c framing/*.c input/*.c reader/*.c explain/*.c output/*.c encode/*.c json/*.c
    printer/*.c binding/*.c diff/*.c writer/*.c insert/*.c)
add_library(ctfp STATIC ${library_sources})
target_include_directories(ctfp PUBLIC include PRIVATE .)
target_compile_definitions(ctfp PRIVATE CTFP_VERSION="${PROJECT_VERSION}")
target_link_libraries(ctfp PUBLIC Threads::Threads PRIVATE ZLIB::ZLIB PkgConfig::deflate PkgConfig::yajl m)
# libsupc++ is static, and only its demangler, which is C, comes along.
target_link_libraries(ctfp PRIVATE PkgConfig::elf supc++)

# GCC copies and clears structures with x86's string instructions, which are slow to start. That
# is paid several times for each packet.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release AND
   CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(ctfp PRIVATE -mstringop-strategy=libcall)
endif()

include(gen/gen.cmake)
include(wire/wire.cmake)
include(scheme/scheme.cmake)
include(output/html/html.cmake)
include(capture/capture.cmake)
include(view/view.cmake)

# Dumps compressed in these ways are read if the library is there.
find_package(LibLZMA)
find_package(BZip2)
pkg_check_modules(zstd IMPORTED_TARGET libzstd)
if(LIBLZMA_FOUND)
    target_compile_definitions(ctfp PRIVATE CTFP_HAVE_LZMA)
    target_link_libraries(ctfp PRIVATE LibLZMA::LibLZMA)
endif()
if(BZIP2_FOUND)
    target_compile_definitions(ctfp PRIVATE CTFP_HAVE_BZIP2)
    target_link_libraries(ctfp PRIVATE BZip2::BZip2)
endif()
if(zstd_FOUND)
    target_compile_definitions(ctfp PRIVATE CTFP_HAVE_ZSTD)
    target_link_libraries(ctfp PRIVATE PkgConfig::zstd)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "main\\.c$")
add_library(commands STATIC ${cli_sources})
target_include_directories(commands PUBLIC .)
target_link_libraries(commands PUBLIC ctfp)

# Each program loads only the libraries that its own commands call.
add_executable(ctfprobe cli/main.c)
add_executable(ctfprobe-view cli/view_main.c)
target_link_options(ctfprobe PRIVATE LINKER:--as-needed)
target_link_libraries(ctfprobe PRIVATE commands)
target_link_libraries(ctfprobe-view PRIVATE commands)
add_dependencies(ctfprobe ctfprobe-view)
