# Writes NAME.c, which defines the page as NAME and NAME_size, from the files in FOLDER.
# SERVED may list scripts to go after those, and the page is then allowed to ask its server.
# No script but main.js uses another while it loads, so that one goes last.
file(GLOB_RECURSE scripts ${FOLDER}/*.js)
list(REMOVE_ITEM scripts ${FOLDER}/main.js)
foreach(path IN LISTS scripts ITEMS ${FOLDER}/main.js ${SERVED})
    file(READ ${path} text)
    string(APPEND SCRIPT "${text}\n")
endforeach()
file(READ ${FOLDER}/page.css STYLE)
file(READ ${FOLDER}/page.html page)
if(SERVED)
    string(REPLACE "default-src 'none';" "default-src 'none'; connect-src 'self';" page "${page}")
endif()
string(CONFIGURE "${page}" page @ONLY)

string(HEX "${page}" hex)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${NAME}.c "#include <stddef.h>
const unsigned char ${NAME}[] = {${bytes}};
const size_t ${NAME}_size = sizeof ${NAME};
")
