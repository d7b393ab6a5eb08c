/* What can be wrong with a compressed, encrypted or checksummed packet, in words. */
#include <ctfprobe/writer.h>
#include <inttypes.h>

#include "decode/fault.h"

const char *ctfp_scheme_name(enum ctfp_role role, uint64_t number)
{
    static const char *const compressions[] = {[CTFP_COMPRESSION_BZIP2] = "bzip2",
                                               [CTFP_COMPRESSION_GZIP] = "gzip",
                                               [CTFP_COMPRESSION_XZ] = "xz"};
    static const char *const checksums[] = {[CTFP_CHECKSUM_MD5] = "MD5",
                                            [CTFP_CHECKSUM_SHA1] = "SHA-1",
                                            [CTFP_CHECKSUM_CRC32] = "CRC-32"};
    if (role == CTFP_ROLE_COMPRESSION)
        return number < CTFP_COUNT(compressions) ? compressions[number] : NULL;
    if (role == CTFP_ROLE_CHECKSUM_SCHEME)
        return number < CTFP_COUNT(checksums) ? checksums[number] : NULL;
    return number == 1 ? "AES" : NULL;
}

struct ctfp_fault ctfp_undefined_scheme(uint64_t compression, uint64_t encryption,
                                        uint64_t checksum)
{
    if (compression && !ctfp_scheme_name(CTFP_ROLE_COMPRESSION, compression))
        return (struct ctfp_fault){
            .kind = CTFP_FAULT_SCHEME, .scheme = "compression", .found = compression};
    if (encryption && !ctfp_scheme_name(CTFP_ROLE_ENCRYPTION, encryption))
        return (struct ctfp_fault){
            .kind = CTFP_FAULT_SCHEME, .scheme = "encryption", .found = encryption};
    if (checksum && !ctfp_scheme_name(CTFP_ROLE_CHECKSUM_SCHEME, checksum))
        return (struct ctfp_fault){
            .kind = CTFP_FAULT_SCHEME, .scheme = "checksum", .found = checksum};
    return (struct ctfp_fault){0};
}

static const char *library_for(const char *scheme)
{
    if (strcmp(scheme, "xz") == 0)
        return "liblzma";
    return strcmp(scheme, "bzip2") == 0 ? "libbz2" : "OpenSSL 3";
}

void ctfp_describe_scheme_fault(char line[CTFP_CAUSE_SIZE], const struct ctfp_fault *fault)
{
    switch (fault->kind) {
    case CTFP_FAULT_SCHEME:
        ctfp_line_add(line, "a packet has %s scheme %" PRIu64 ", which CTF does not define",
                      fault->scheme, fault->found);
        break;
    case CTFP_FAULT_UNSIZED:
        ctfp_line_add(line, "a packet is compressed or encrypted, and has no size");
        break;
    case CTFP_FAULT_CHECKSUM:
        ctfp_line_add(line, "a packet fails its %s checksum, so bits were changed or bytes added",
                      fault->scheme);
        break;
    case CTFP_FAULT_TAG:
        ctfp_line_add(line, "an encrypted packet has changed since it was written");
        break;
    case CTFP_FAULT_COMPRESSION:
        ctfp_line_add(line, "a packet's %s data is damaged", fault->scheme);
        break;
    case CTFP_FAULT_EXPANSION:
        ctfp_line_add(line,
                      "a packet's %" PRIu64 " bytes of %s expand past their limit of %" PRIu64,
                      fault->found, fault->scheme, fault->expected);
        break;
    case CTFP_FAULT_NO_KEY:
        ctfp_line_add(line, "a packet is encrypted, and no key was given");
        break;
    case CTFP_FAULT_WRONG_KEY:
        ctfp_line_add(line, "the key is wrong: a packet was encrypted with another");
        break;
    default:
        ctfp_line_add(line, "a packet needs %s, and this build has no %s", fault->scheme,
                      library_for(fault->scheme));
    }
}

static bool hint_to_rebuild(struct ctfp_message *error, const char *scheme)
{
    return ctfp_hint(error, "install the development files of %s, and build again",
                     library_for(scheme));
}

bool ctfp_fail_unbuilt(struct ctfp_message *error, const char *file, const char *scheme)
{
    ctfp_fail(error, file, "%s needs %s, and this build has none", scheme, library_for(scheme));
    return hint_to_rebuild(error, scheme);
}

bool ctfp_fail_fault(struct ctfp_message *error, const char *file, uint64_t offset,
                     const struct ctfp_fault *fault)
{
    if (fault->kind == CTFP_FAULT_MEMORY)
        return ctfp_fail_memory(error);
    char cause[CTFP_CAUSE_SIZE] = "";
    ctfp_describe_scheme_fault(cause, fault);
    ctfp_fail(error, file, "at byte %" PRIu64 ", %s", offset, cause);
    if (fault->kind == CTFP_FAULT_NO_KEY)
        return ctfp_hint(error, "name the key's file with '--key FILE'");
    return fault->kind == CTFP_FAULT_NO_LIBRARY && hint_to_rebuild(error, fault->scheme);
}
