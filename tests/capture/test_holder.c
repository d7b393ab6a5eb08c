/* The virtual board has no serial ports in its sysfs, so this is tried on folders made to match. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/ftdi/holder.h"
#include "reading.h"

static void a_port_is_held_only_while_it_is_open(void **state)
{
    (void)state;
    char *folder = realpath(fresh_folder(), NULL);
    char port[400];
    snprintf(port, sizeof port, "%s/ttyUSB7", folder);
    struct ctfp_holder holder;
    assert_false(ctfp_find_holder(folder, folder, &holder));

    int descriptor = open(port, O_RDWR | O_CREAT, 0600);
    assert_true(ctfp_find_holder(folder, folder, &holder));
    assert_string_equal(holder.port, port);
    assert_int_equal(holder.process, getpid());

    close(descriptor);
    assert_false(ctfp_find_holder(folder, folder, &holder));
    free(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_port_is_held_only_while_it_is_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
