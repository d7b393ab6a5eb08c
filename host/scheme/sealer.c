#include "scheme/sealer.h"

#include "scheme/places.h"

enum {
    TRAILER_BYTES = 4
};

bool ctfp_sealer_init(struct ctfp_sealer *sealer, const struct ctfp_plan *plan,
                      struct ctfp_schemes schemes)
{
    *sealer = (struct ctfp_sealer){.schemes = schemes};
    return ctfp_decoder_init(&sealer->decoder, plan);
}

void ctfp_sealer_free(struct ctfp_sealer *sealer)
{
    ctfp_decoder_free(&sealer->decoder);
    ctfp_buffer_free(&sealer->head);
    ctfp_buffer_free(&sealer->body);
    ctfp_buffer_free(&sealer->packet);
}

/* Gives the head of a wrapped packet its sizes, and takes the first event's bits out of it. */
static void fit_head(uint8_t *bytes, const struct ctfp_head *head, const struct ctfp_places *places,
                     size_t content)
{
    uint64_t unit = places->model->has_sizes_in_bytes ? 8 : 1;
    size_t trailer = places->model->has_crc_trailer ? TRAILER_BYTES : 0;
    ctfp_slot_put(bytes, places->slots[CTFP_ROLE_CONTENT_SIZE],
                  (content * UINT64_C(8) - -head->content_bits % 8) / unit);
    ctfp_slot_put(bytes, places->slots[CTFP_ROLE_PACKET_SIZE],
                  (content + trailer) * UINT64_C(8) / unit);
    struct ctfp_slot spare = {head->head_bits, (uint32_t)(-head->head_bits % 8),
                              places->ends_big_endian, false};
    ctfp_slot_put(bytes, spare, 0);
}

static bool store(struct ctfp_sealer *sealer, struct ctfp_schemes schemes, struct ctfp_bytes plain,
                  const struct ctfp_head *head, const struct ctfp_places *places)
{
    size_t head_size = ctfp_bytes_for(head->head_bits);
    size_t content = ctfp_bytes_for(head->content_bits);
    size_t shared = (size_t)(head->head_bits / 8);
    struct ctfp_bytes body = ctfp_stored_shrink(
        &schemes, (struct ctfp_bytes){plain.data + shared, content - shared}, &sealer->body);
    sealer->head.size = sealer->packet.size = 0;
    if (!body.data || !ctfp_buffer_append(&sealer->head, plain.data, head_size))
        return false;

    uint8_t *bytes = sealer->head.data;
    ctfp_slot_put(bytes, places->slots[CTFP_ROLE_COMPRESSION], schemes.compression);
    ctfp_slot_put(bytes, places->slots[CTFP_ROLE_ENCRYPTION], schemes.is_encrypted);
    ctfp_slot_put(bytes, places->slots[CTFP_ROLE_CHECKSUM_SCHEME], schemes.checksum);
    if (schemes.checksum || schemes.is_encrypted)
        ctfp_slot_put(bytes, places->slots[CTFP_ROLE_CHECKSUM], 0);
    struct ctfp_bytes rest = {plain.data + content, plain.size - content};
    if (schemes.compression || schemes.is_encrypted) {
        fit_head(bytes, head, places, head_size + body.size + ctfp_stored_overhead(schemes));
        rest.size = places->model->has_crc_trailer ? TRAILER_BYTES : 0;
    } else {
        body = (struct ctfp_bytes){plain.data + head_size, content - head_size};
    }
    struct ctfp_stored stored = {schemes,
                                 {bytes, head_size},
                                 body,
                                 places->slots[CTFP_ROLE_CHECKSUM],
                                 (size_t)(places->header_end / 8)};
    return ctfp_stored_write(&stored, &sealer->packet) &&
           ctfp_buffer_append(&sealer->packet, rest.data, rest.size);
}

static bool refuse(const struct ctfp_sealer *sealer, const struct ctfp_fault *fault,
                   struct ctfp_message *error)
{
    char cause[CTFP_CAUSE_SIZE] = "";
    ctfp_fault_describe(cause, fault, sealer->decoder.plan->model);
    return ctfp_fail(error, NULL, "%s", cause);
}

bool ctfp_seal(struct ctfp_sealer *sealer, const uint8_t *plain, size_t size,
               struct ctfp_message *error)
{
    struct ctfp_head head;
    struct ctfp_places places;
    if (!ctfp_find_places(&sealer->decoder, plain, size, &head, &places))
        return refuse(sealer, &sealer->decoder.fault, error);
    struct ctfp_schemes schemes = sealer->schemes;
    if (schemes.checksum == CTFP_CHECKSUM_NONE)
        schemes.checksum = (enum ctfp_checksum)head.roles[CTFP_ROLE_CHECKSUM_SCHEME];
    struct ctfp_fault lack = ctfp_schemes_lack(schemes);
    if (lack.kind != CTFP_FAULT_NONE)
        return ctfp_fail_unbuilt(error, NULL, lack.scheme);
    return store(sealer, schemes, (struct ctfp_bytes){plain, size}, &head, &places) ||
           ctfp_fail_memory(error);
}
