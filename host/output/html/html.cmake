# Adds the html format to the library, with the page that it writes.
file(GLOB html_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
file(GLOB_RECURSE html_page CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)

add_custom_command(OUTPUT html_page.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_LIST_DIR}/page -DOUTPUT=html_page.c
        -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/embed.cmake ${html_page}
    VERBATIM)
target_sources(ctfp PRIVATE ${html_sources} html_page.c)
