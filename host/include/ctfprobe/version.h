/* The version of the library. */
#ifndef CTFPROBE_VERSION_H
#define CTFPROBE_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

/* As "MAJOR.MINOR.PATCH". */
const char *ctfp_version(void);

#ifdef __cplusplus
}
#endif

#endif
