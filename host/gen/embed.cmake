# Writes OUTPUT, the C file that defines ctfp_gen_library, from the list FILES.
set(index 0)
foreach(file IN LISTS FILES)
    get_filename_component(name ${file} NAME)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND arrays "static const uint8_t file_${index}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${name}\", file_${index}, sizeof file_${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"gen/design.h\"
${arrays}const struct ctfp_tsdl_file ctfp_gen_library[] = {
${entries}};
const size_t ctfp_gen_library_count = ${index};
")
