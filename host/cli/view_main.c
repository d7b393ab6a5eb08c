/* The program ctfprobe-view, which `ctfprobe view` hands over to. */
#include "options.h"

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    int code = command_view(argc, argv);
    free_options();
    return code;
}
