/* Digits, held to the C library's. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "output/digits.h"
#include "output/numbers.h"
#include "reading.h"

#define assert_puts(call, format, value)                                                           \
    do {                                                                                           \
        char at[64];                                                                               \
        char expected[64];                                                                         \
        *(call) = '\0';                                                                            \
        snprintf(expected, sizeof expected, format, value);                                        \
        assert_string_equal(at, expected);                                                         \
    } while (0)

static void check_integer(uint64_t value)
{
    assert_puts(ctfp_put_unsigned(at, value), "%" PRIu64, value);
    assert_puts(ctfp_put_signed(at, -value), "%" PRId64, (int64_t)-value);
    assert_puts(ctfp_put_hex(at, value), "%" PRIX64, value);
    assert_puts(ctfp_put_padded(at, value, 12), "%012" PRIu64, value);
    assert_puts(ctfp_put_padded(at, value, 20), "%020" PRIu64, value);
    assert_puts(ctfp_put_nine(at, (uint32_t)(value % 1000000000)), "%09" PRIu64,
                value % 1000000000);
}

static void integers_of_every_length(void **state)
{
    (void)state;
    uint64_t random = 3;
    for (uint64_t i = 0; i < 10000; i++) {
        check_integer(i * 10001);
        check_integer(random_next(&random) >> i % 64);
    }
    for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
        check_integer(power - 1);
        check_integer(power);
    }
    check_integer(UINT64_MAX);
    check_integer(UINT64_C(1) << 63);
}

static const char *float_text(const struct ctfp_field *field, const uint64_t *words, bool in_full)
{
    static struct ctfp_out out;
    ctfp_out_start(&out, 0, NULL, NULL);
    ctfp_out_float(&out, field, words, in_full);
    *out.at = '\0';
    return out.bytes;
}

/* With a 15-bit exponent a double's value takes the long way, and must come out as printf has it.
 */
static void wide_floats_print_as_the_c_library_would(void **state)
{
    (void)state;
    static const struct ctfp_field field = {.kind = CTFP_FLOAT, .bits = 68, .exponent_bits = 15};
    static const double edges[] = {0.5,    999999.5,      1234565, 1234575,
                                   0.0001, 0.00009999999, 100000,  1e6};
    uint64_t random = 4;
    for (size_t i = 0; i < 1500; i++) {
        double value = ldexp((double)(random_next(&random) >> 11 | 1),
                             (int)random_below(&random, i % 2 ? 100 : 1900) - (i % 2 ? 90 : 1000));
        value = i < COUNT(edges) ? edges[i] : value;
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        uint64_t exponent = (bits >> 52) - 1023 + 16383;
        uint64_t words[] = {(bits & ctfp_mask(52)) | exponent << 52, exponent >> 12};

        char expected[64];
        assert_true(ctfp_float_to_double(&field, words) == value);
        snprintf(expected, sizeof expected, "%g", value);
        assert_string_equal(float_text(&field, words, false), expected);
        snprintf(expected, sizeof expected, "%.17g", value);
        assert_string_equal(float_text(&field, words, true), expected);
    }
}

/* Round numbers and ties, their nearest neighbours, and any others. */
static void doubles_print_as_the_c_library_would(void **state)
{
    (void)state;
    static const struct ctfp_field field = {.kind = CTFP_FLOAT, .bits = 64, .exponent_bits = 11};
    static const double edges[] = {1000000, 9999995, 9999990};
    uint64_t random = 6;
    for (uint64_t i = 0; i < 60000; i++) {
        uint64_t tie = 1000005 + 10 * random_below(&random, 900000);
        double digits = i % 5 < 3 ? edges[i % 5] : (double)tie;
        double value = (i % 7 ? digits : -digits) * pow(10, (double)random_below(&random, 50) - 26);
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits += i % 5 == 4 ? random_next(&random) >> 12 : random_below(&random, 5) - 2;
        memcpy(&value, &bits, sizeof bits);
        char expected[64];
        snprintf(expected, sizeof expected, "%g", value);
        assert_string_equal(float_text(&field, &bits, false), expected);
    }
}

static void any_double_survives_its_text(void **state)
{
    (void)state;
    static const struct ctfp_field field = {.kind = CTFP_FLOAT, .bits = 64, .exponent_bits = 11};
    uint64_t random = 5;
    for (int i = 0; i < 5000; i++) {
        uint64_t bits = random_next(&random) >> (i % 10 ? 0 : 12);
        double value = strtod(float_text(&field, &bits, true), NULL);
        if (!isnan(value))
            assert_memory_equal(&value, &bits, sizeof bits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_every_length),
        cmocka_unit_test(wide_floats_print_as_the_c_library_would),
        cmocka_unit_test(doubles_print_as_the_c_library_would),
        cmocka_unit_test(any_double_survives_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
