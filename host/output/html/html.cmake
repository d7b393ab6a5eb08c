# Adds the html format to the library, with the page that it writes.
file(GLOB html_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
file(GLOB_RECURSE html_page CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)

# embed_page(NAME [SERVED]...): adds the page to the library, as embed.cmake says.
function(embed_page name)
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    add_custom_command(OUTPUT ${name}.c
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder}/page -DNAME=${name} "-DSERVED=${ARGN}"
            -P ${folder}/embed.cmake
        DEPENDS ${folder}/embed.cmake ${html_page} ${ARGN}
        VERBATIM)
    target_sources(ctfp PRIVATE ${name}.c)
endfunction()

embed_page(ctfp_html_page)
target_sources(ctfp PRIVATE ${html_sources})
