# Writes OUTPUT, the C file that defines demo_metadata, from the TSDL files in DIRECTORY.
file(READ ${DIRECTORY}/probe.tsdl probe HEX)
file(READ ${DIRECTORY}/demo.tsdl demo HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${probe}${demo}")
file(WRITE ${OUTPUT} "#include \"demo_metadata.h\"
const unsigned char demo_metadata[] = {${bytes}};
const size_t demo_metadata_size = sizeof demo_metadata;
")
