/* The ways in which CTF 1.8 lets a packet be stored. The numbers are those in the packet. */
#ifndef CTFPROBE_SCHEMES_H
#define CTFPROBE_SCHEMES_H

enum ctfp_compression {
    CTFP_COMPRESSION_NONE,
    CTFP_COMPRESSION_BZIP2,
    CTFP_COMPRESSION_GZIP,
    CTFP_COMPRESSION_XZ,
};

enum ctfp_checksum {
    CTFP_CHECKSUM_NONE,
    CTFP_CHECKSUM_MD5,
    CTFP_CHECKSUM_SHA1,
    CTFP_CHECKSUM_CRC32,
};

#endif
