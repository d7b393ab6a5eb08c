/* A mistake in CTF 2 metadata is named at its line and column. */
#include "shorthand.h"

/* In `text`, a backquote stands just before the place. */
struct mistake {
    const char *text, *message;
};

static void check_mistakes(const char *prelude, const struct mistake *mistakes, size_t count,
                           bool is_fatal)
{
    for (const struct mistake *mistake = mistakes; mistake < mistakes + count; mistake++) {
        size_t column = strcspn(mistake->text, "`");
        struct blob metadata = spell_out(prelude, mistake->text);
        struct blob place = {0};
        blob_splice(&metadata, strlen(prelude) + column, 1, "", 0);
        blob_print(&place, "%d:%zu: ", *prelude ? 2 : 1, column + 1);

        struct result result = read_trace(&metadata, &(struct blob){0}, (struct how){0});
        const char *message = blob_text(is_fatal ? &result.error : &result.messages);
        assert_contains(message, mistake->message);
        assert_contains(message, place.data);
        assert_int_equal(result.error.size > 0, is_fatal);
        free_result(&result);
        blob_free(&metadata);
        blob_free(&place);
    }
}

static void broken_json_and_preambles(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {"`{'type':'preamble','version':2}", "0x1E"},
        {"|{'type':'preamble','version':2} `{}", "no record separator"},
        {"|{'type':'preamble','version':2`,}", "no comma before '}'"},
        {"|{'type':'preamble' `'version':2}", "not JSON"},
        {"|{'type':`preamble}", "not JSON"},
        {"|{'type':'preamble','version':2} `'", "not JSON"},
        {"|{'type':'preamble','uuid':`[1,2", "never closed"},
        {"|{'type':'preamble',`'type':2}", "twice"},
        {"|`7", "must be an object"},
        {"|{'type':'preamble','version':`3}", "CTF 3"},
        {"|`{'type':'preamble','verison':2}", "'verison'"},
        {"|{'type':'preamble','version':2,'uuid':`[1]}", "16 bytes"},
        {"|{'type':`'trace-class'}", "must be the preamble"},
        {"|`{'type':'preamble','version':2}", "no data stream class"},
        {"|{'type':'preamble','version':2,'extensions':{'a':{},'my.tracer':{`'piano':88}}}",
         "extension 'piano' of namespace 'my.tracer'"},
        {"[`{'type':'preamble','version':2}]", "final CTF 2 has no array"},
        {"['CTF 2',`{'fragment':'data-stream-class'}]", "trace class must come before"},
        {"['CTF "
         "2',{'fragment':'trace-class','packet-header-field-type':`{'field-type':'int','size':8}}]",
         "no byte order"},
    };
    check_mistakes("", mistakes, COUNT(mistakes), true);
}

static void wrong_field_classes(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {ALIAS("x", "`'strng'"), "did you mean 'string'"},
        {ALIAS("x", STRUCTURE(MEMBER("again", "`'x'"))), "no alias named 'x'"},
        {"|{'type':'field-class-alias','name':`'u8','field-class':'s8'}", "two aliases"},
        {ALIAS("x", "{'type':`'structur'}"), "did you mean 'structure'"},
        {ALIAS("x", UNSIGNED("'length':`0")), "at least 1"},
        {ALIAS("x", UNSIGNED("'length':`8.5")), "must be an integer"},
        {ALIAS("x", UNSIGNED("'length':`99999999999999999999")), "at most 65536"},
        {ALIAS("x", UNSIGNED("'length':8,'alignment':`12")), "power of two"},
        {ALIAS("x", UNSIGNED("'length':8,`'align':8")), "'alignment'"},
        {ALIAS("x", UNSIGNED("'length':8,'preferred-display-base':`3")), "2, 8, 10 or 16"},
        {ALIAS("x", UNSIGNED("'length':8,'mappings':{'a':[`1,2]}")), "two integers"},
        {ALIAS("x", UNSIGNED("'length':8,'mappings':{'a':[`[2,1]]}")), "ends before"},
        {ALIAS("x", UNSIGNED("'length':8,'mappings':{'a':[[`-1,1]]}")), "at least 0"},
        {ALIAS("x", UNSIGNED("'length':8,'extensions':{'n':{`'e':1}}")), "not supported"},
        {ALIAS("x", FIXED("bit-map", "'length':8,'flags':{'a':`[[7,8]]}")), "last, 7"},
        {ALIAS("x", FIXED("floating-point-number", "'length':`80")), "a float has"},
        {ALIAS("x", "{'type':'null-terminated-string','encoding':`'ascii'}"), "utf-16le"},
        {ALIAS("x", STRUCTURE(MEMBER("a", "'u8'") ",{'name':`'a','field-class':'u8'}")),
         "two members"},
        {STREAM("")
             EVENT(MEMBER("a", UNSIGNED("'length':3")) ",{'name':`'b','field-class':"
                                                       "{'type':'fixed-length-boolean','length':5,'"
                                                       "byte-order':'big-endian'}}"),
         "other byte order"},
    };
    check_mistakes(FINAL_PRELUDE, mistakes, COUNT(mistakes), true);
}

#define AFTER(class, user) STREAM("") EVENT(MEMBER("len", class) "," MEMBER("x", user))

static void wrong_locations(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {AFTER("'u8'", TEXT_OF("{'path':[`'lem']}")), "did you mean 'len'"},
        {AFTER("'u8'", TEXT_OF("{'path':`['x']}")), "leads to no field"},
        {AFTER("'u8'", TEXT_OF("{'path':`[]}")), "empty"},
        {AFTER("'u8'", TEXT_OF("{'path':[`null,'len']}")), "further out"},
        {AFTER("'u8'", TEXT_OF("{'path':['len',`null]}")), "must be a string"},
        {AFTER("'u8'", TEXT_OF("{'origin':`'packet-header','path':['len']}")), "comes before"},
        {AFTER("'s8'", TEXT_OF("{'path':`['len']}")), "must be unsigned"},
        {AFTER("'string'", TEXT_OF("{'path':`['len']}")), "an integer"},
        {AFTER("'bool'", VARIANT("`['len']", OPTION("[[0,0]]", "'u8'"))), "an integer"},
        {AFTER("{'type':'static-length-array','length':1,'element-field-class':" STRUCTURE(
                   MEMBER("n", "'u8'")) "}",
               TEXT_OF("{'path':`['len','n']}")),
         "only from within"},
        {AFTER("'u8'",
               VARIANT("['len']", OPTION("[[0,9],[1,1]]", "'u8'") ",`" OPTION("[[5,5]]", "'u8'"))),
         "overlap"},
        {AFTER(
             "'u8'",
             "`{'type':'optional','selector-field-location':{'path':['len']},'field-class':'u8'}"),
         "'selector-field-ranges'"},
    };
    check_mistakes(FINAL_PRELUDE, mistakes, COUNT(mistakes), true);
}

#define WITH_ROLE(bits, role) MEMBER("r", UNSIGNED("'length':" bits ",'roles':[`'" role "']"))
#define HEADER(members)       "|{'type':'trace-class','packet-header-field-class':" STRUCTURE(members) "}"

static void wrong_classes_and_roles(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {"|{'type':`'preamble','version':2}", "two preambles"},
        {STREAM("") "|`{'type':'trace-class'}", "must come before"},
        {STREAM("") STREAM(",'id':`0"), "two data stream classes"},
        {STREAM("") EVENT("") "|`{'type':'event-record-class'}", "two event record classes"},
        {STREAM("") "|{'type':'event-record-class','data-stream-class-id':`1}", "id 1"},
        {STREAM(",'default-clock-class-id':`'c'"), "no clock class"},
        {STREAM(",'packet-context-field-class':`'u8'"), "must be a structure"},
        {"|{'type':'clock-class','id':'c','frequency':9,'offset-from-origin':{'cycles':`9}}",
         "at most 8"},
        {"|{'type':'trace-class','environment':{'packet_trailer':`'md5'}}", "cannot be checked"},
        {HEADER(WITH_ROLE("8", "packet-magic-number")), "32 bits"},
        {HEADER(MEMBER("a", "'u8'") "," WITH_ROLE("32", "packet-magic-number")), "come first"},
        {HEADER(WITH_ROLE("8", "packet-total-length")), "belongs in the packet-context"},
        {HEADER(WITH_ROLE("72", "data-stream-id")), "up to 64 bits"},
        {HEADER(WITH_ROLE("8", "metadata-stream-uuid")), "in the preamble"},
        {STREAM(",'event-record-header-field-class':" STRUCTURE(
             WITH_ROLE("8", "default-clock-timestamp"))),
         "no clock"},
    };
    check_mistakes(FINAL_PRELUDE, mistakes, COUNT(mistakes), true);
}

#define TAGGED(type, tag)                                                                          \
    "{'fragment':'data-stream-class','packet-context-field-type':" type ",'tags':[" tag "]}]"
#define WHOLE_CONTEXT "{'scope':'data-stream-packet-context','path':[]}"

static void mistakes_in_the_proposal(void **state)
{
    (void)state;
    static const struct mistake mistakes[] = {
        {PROPOSED_EVENT("{'field-type':`'flaot'}"), "did you mean 'float'"},
        {PROPOSED_EVENT("{'field-type':'string','alignment':`4}"), "at least 8"},
        {PROPOSED_EVENT("{'field-type':'int','size':{'base':16,'value':`'0x8'}}"), "base 16"},
        {PROPOSED_EVENT("{'field-type':'union','fields':[" FIELD(
             "a", "'u8'") ",{'name':`'b','field-type':{'field-type':'null'}}]}"),
         "one size"},
        {PROPOSED_EVENT(STRUCT(FIELD("t", "'u8'") "," FIELD(
             "v", "{'field-type':'variant','tag':`['t'],'choices':[" FIELD("a", "'u8'") "]}"))),
         "an enumeration"},
        {PROPOSED_EVENT(
             STRUCT(FIELD("t", "{'field-type':'enum','size':8,'members':{'one':[1]}}") "," FIELD(
                 "v", "{'field-type':'variant','tag':['t'],'choices':[{'name':`'two','field-type':'"
                      "u8'}]}"))),
         "no label 'two'"},
        {TAGGED("'u8'", "{'tag':'magic','path':`" WHOLE_CONTEXT "}"), "cannot tag"},
        {TAGGED("{'field-type':'varint','signed':true}",
                "{'tag':`'packet-total-size','path':" WHOLE_CONTEXT "}"),
         "unsigned"},
        {TAGGED("'u8'",
                "{'tag':'discarded-event-record-count','reason':`'full','path':" WHOLE_CONTEXT "}"),
         "legacy"},
    };
    check_mistakes(PROPOSAL_PRELUDE, mistakes, COUNT(mistakes), true);
}

static void legal_but_suspect(void **state)
{
    (void)state;
    static const struct mistake final[] = {
        {STREAM("") EVENT("") "|`{'type':'event-record-class','id':1}", "only that with id 0"},
        {STREAM(",'packet-context-field-class':" STRUCTURE(MEMBER("s", "'u8'") "," MEMBER(
             "v",
             VARIANT("['s']",
                     OPTION("[[0,0]]", "'u8'") ",`" OPTION(
                         "[[1,1]]", UNSIGNED("'length':8,'roles':['packet-sequence-number']")))))),
         "as if it held 0"},
    };
    static const struct mistake proposal[] = {
        {PROPOSED_EVENT("{'field-type':'int','size':8,`'align':8}"), "did you mean 'alignment'"},
    };
    check_mistakes(FINAL_PRELUDE, final, COUNT(final), false);
    check_mistakes(PROPOSAL_PRELUDE, proposal, COUNT(proposal), false);
}

/* Each alias has the one before it as a member, once for each letter of `members`. */
static void assert_chain_refused(const char *members, const char *cause)
{
    struct blob text = {0};
    blob_print(&text, ALIAS("t0", "'u8'"));
    for (int i = 0; i < 70; i++) {
        blob_print(&text,
                   "|{'type':'field-class-alias','name':'t%d','field-class':{'type':'structure','"
                   "member-classes':[",
                   i + 1);
        for (const char *name = members; *name; name++)
            blob_print(&text, "%s{'name':'%c','field-class':'t%d'}", name == members ? "" : ",",
                       *name, i);
        blob_print(&text, "]}}");
    }
    struct blob metadata = spell_out(FINAL_PRELUDE, text.data);
    struct result result = read_trace(&metadata, &(struct blob){0}, (struct how){0});
    assert_contains(blob_text(&result.error), cause);
    free_result(&result);
    blob_free(&metadata);
    blob_free(&text);
}

static void past_a_limit_comes_a_refusal(void **state)
{
    (void)state;
    assert_chain_refused("a", "more than 64 deep");
    assert_chain_refused("ab", "more than 1048576 fields");

    char brackets[1000] = "";
    struct blob metadata = spell_out("", memset(brackets, '[', sizeof brackets - 1));
    struct result result = read_trace(&metadata, &(struct blob){0}, (struct how){0});
    assert_contains(blob_text(&result.error), "1:257: this is nested");
    free_result(&result);
    blob_free(&metadata);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_json_and_preambles),
        cmocka_unit_test(wrong_field_classes),
        cmocka_unit_test(wrong_locations),
        cmocka_unit_test(wrong_classes_and_roles),
        cmocka_unit_test(mistakes_in_the_proposal),
        cmocka_unit_test(legal_but_suspect),
        cmocka_unit_test(past_a_limit_comes_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
