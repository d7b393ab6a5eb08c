/* The page without its data. embed.cmake puts it together from page/. */
#ifndef CTFP_OUTPUT_HTML_PAGE_H
#define CTFP_OUTPUT_HTML_PAGE_H

#include <stddef.h>

extern const unsigned char ctfp_html_page[];
extern const size_t ctfp_html_page_size;

#endif
