/* cmocka.h, after the headers that it needs. */
#ifndef CTFP_TESTS_WITH_CMOCKA_H
#define CTFP_TESTS_WITH_CMOCKA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
