/* Short CTF 2 metadata for tests: ' stands for a double quote, and | for the record separator. */
#ifndef TESTS_CTF2_SHORTHAND_H
#define TESTS_CTF2_SHORTHAND_H

#include "reading.h"

#define FIXED(type, rest)     "{'type':'fixed-length-" type "','byte-order':'little-endian'," rest "}"
#define UNSIGNED(rest)        FIXED("unsigned-integer", rest)
#define ALIAS(name, class)    "|{'type':'field-class-alias','name':'" name "','field-class':" class "}"
#define MEMBER(name, class)   "{'name':'" name "','field-class':" class "}"
#define STRUCTURE(members)    "{'type':'structure','member-classes':[" members "]}"
#define OPTION(ranges, class) "{'selector-field-ranges':" ranges ",'field-class':" class "}"
#define VARIANT(path, options)                                                                     \
    "{'type':'variant','selector-field-location':{'path':" path "},'options':[" options "]}"
#define TEXT_OF(location) "{'type':'dynamic-length-string','length-field-location':" location "}"
#define STREAM(rest)      "|{'type':'data-stream-class'" rest "}"
#define EVENT(members)    "|{'type':'event-record-class','payload-field-class':" STRUCTURE(members) "}"

/* One line each. */
#define FINAL_PRELUDE                                                                              \
    "|{'type':'preamble','version':2}" ALIAS("u8", UNSIGNED("'length':8"))                         \
        ALIAS("s8", FIXED("signed-integer", "'length':8"))                                         \
            ALIAS("bool", FIXED("boolean", "'length':8"))                                          \
                ALIAS("vu", "{'type':'variable-length-unsigned-integer'}")                         \
                    ALIAS("vs", "{'type':'variable-length-signed-integer'}")                       \
                        ALIAS("string", "{'type':'null-terminated-string'}") "\n"

#define PROPOSAL_PRELUDE                                                                           \
    "['CTF "                                                                                       \
    "2',{'fragment':'field-type-alias','name':'u8','field-type':{'field-type':'int','size':8}},"   \
    "{'fragment':'trace-class','default-byte-order':'le'},\n"

#define FIELD(name, type) "{'name':'" name "','field-type':" type "}"
#define STRUCT(fields)    "{'field-type':'struct','fields':[" fields "]}"
#define PROPOSED_EVENT(payload)                                                                    \
    "{'fragment':'data-stream-class'},{'fragment':'event-record-class','payload-field-type'"       \
    ":" payload "}]"

static inline struct blob spell_out(const char *prelude, const char *text)
{
    struct blob metadata = {0};
    blob_add(&metadata, prelude, strlen(prelude));
    blob_add(&metadata, text, strlen(text));
    blob_print(&metadata, "\n");
    for (char *at = metadata.data; *at; at++)
        *at = (char)(*at == '\'' ? '"' : *at == '|' ? '\x1e' : *at);
    return metadata;
}

#endif
