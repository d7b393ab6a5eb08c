find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(umockdev IMPORTED_TARGET umockdev-1.0>=0.16)
find_library(UMOCKDEV_PRELOAD libumockdev-preload.so.0 HINTS ${umockdev_LIBDIR})
if(NOT umockdev_FOUND OR NOT UMOCKDEV_PRELOAD)
    message(WARNING "'ctfprobe sim --board' is left out: it needs umockdev 0.16 or later "
        "(on Debian, libumockdev-dev and umockdev)")
    return()
endif()

file(GLOB link_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/link/*.v ../ftdi/*.v)

# The links are a model of their own, so that the probe is not built once for each.
add_library(board_models STATIC full_demo_model.cpp wide_demo_model.cpp wiring_model.cpp jtag_model.cpp
    ethernet_model.cpp)
verilate(board_models PREFIX Vfull_demo ${demo_bench} VERILATOR_ARGS -GFULL=1)
verilate(board_models PREFIX Vwide_demo ${demo_bench} VERILATOR_ARGS -GFULL=1 -GTX_BYTES=4)
verilate(board_models PREFIX Vwiring SOURCES wiring.sv ${link_sources} TOP_MODULE wiring
    INCLUDE_DIRS ../ftdi ${PROJECT_SOURCE_DIR}/rtl)
verilate(board_models PREFIX Vjtag_wiring SOURCES jtag_wiring.sv TOP_MODULE jtag_wiring
    INCLUDE_DIRS ../jtag ${PROJECT_SOURCE_DIR}/rtl ${PROJECT_SOURCE_DIR}/rtl/link)
verilate(board_models PREFIX Vethernet_wiring SOURCES ethernet_wiring.sv TOP_MODULE ethernet_wiring
    INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/rtl ${PROJECT_SOURCE_DIR}/rtl/link VERILATOR_ARGS -Wno-MULTIDRIVEN)

# Verilator's run-time library takes longer to compile than the models, and demo_model has it.
get_target_property(model_sources board_models SOURCES)
list(FILTER model_sources EXCLUDE REGEX "/verilated[a-z_]*\\.cpp$")
set_target_properties(board_models PROPERTIES SOURCES "${model_sources}")
target_link_libraries(board_models PUBLIC demo_model)

file(GLOB board_sources CONFIGURE_DEPENDS *.c)
add_executable(ctfprobe-board ${board_sources} ${PROJECT_SOURCE_DIR}/host/cli/rate.c
    ${PROJECT_SOURCE_DIR}/host/cli/overwrite.c)
target_include_directories(ctfprobe-board PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_compile_definitions(ctfprobe-board PRIVATE UMOCKDEV_PRELOAD="${UMOCKDEV_PRELOAD}")
target_link_libraries(ctfprobe-board PRIVATE board_models ctfp PkgConfig::umockdev ZLIB::ZLIB)
