# Writes OUTPUT, the C file that defines ctfp_html_page, from the files in FOLDER.
# No script but main.js uses another while it loads, so that one goes last.
file(GLOB_RECURSE scripts ${FOLDER}/*.js)
list(REMOVE_ITEM scripts ${FOLDER}/main.js)
foreach(path IN LISTS scripts ITEMS ${FOLDER}/main.js)
    file(READ ${path} text)
    string(APPEND SCRIPT "${text}\n")
endforeach()
file(READ ${FOLDER}/page.css STYLE)
file(READ ${FOLDER}/page.html page)
string(CONFIGURE "${page}" page @ONLY)

string(HEX "${page}" hex)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "#include \"output/html/page.h\"
const unsigned char ctfp_html_page[] = {${bytes}};
const size_t ctfp_html_page_size = sizeof ctfp_html_page;
")
