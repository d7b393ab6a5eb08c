# Adds the view to the library. Its server needs libmicrohttpd.
pkg_check_modules(microhttpd IMPORTED_TARGET libmicrohttpd>=0.9.71)

file(GLOB view_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
if(microhttpd_FOUND)
    list(REMOVE_ITEM view_sources ${CMAKE_CURRENT_LIST_DIR}/absent.c)
    file(GLOB served CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/served/*.js)
    embed_page(ctfp_view_page ${served})
    target_link_libraries(ctfp PRIVATE PkgConfig::microhttpd)
else()
    list(REMOVE_ITEM view_sources ${CMAKE_CURRENT_LIST_DIR}/server.c)
    message(WARNING "For ctfprobe view, install libmicrohttpd-dev")
endif()
target_sources(ctfp PRIVATE ${view_sources})
