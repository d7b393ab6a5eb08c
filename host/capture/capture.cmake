# Adds capture to the library. FTDI devices need libftdi1 and libusb; the other links need nothing.
option(CTFP_FTDI "Capture from FTDI devices, if libftdi1 and libusb are there" ON)

file(GLOB capture_sources CONFIGURE_DEPENDS
    ${CMAKE_CURRENT_LIST_DIR}/*.c ${CMAKE_CURRENT_LIST_DIR}/link/*.c
    ${CMAKE_CURRENT_LIST_DIR}/jtag/*.c ${CMAKE_CURRENT_LIST_DIR}/ftdi/holder.c)
target_sources(ctfp PRIVATE ${capture_sources})

if(CTFP_FTDI)
    pkg_check_modules(ftdi IMPORTED_TARGET libftdi1>=1.5 libusb-1.0)
endif()
if(CTFP_FTDI AND ftdi_FOUND)
    set(ftdi_sources channel.c chips.c ft60x.c ring.c settings.c)
    target_link_libraries(ctfp PRIVATE PkgConfig::ftdi)
else()
    set(ftdi_sources absent.c)
    if(CTFP_FTDI)
        message(WARNING "To capture from FTDI devices, install libftdi1-dev and libusb-1.0-0-dev")
    endif()
endif()
list(TRANSFORM ftdi_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/ftdi/)
target_sources(ctfp PRIVATE ${ftdi_sources})
