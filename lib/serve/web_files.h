// The files of web/, which embed.c compiles in.
#ifndef WEND_SERVE_WEB_FILES_H
#define WEND_SERVE_WEB_FILES_H

#include <stddef.h>

typedef struct WebFile {
    const char *name;
    const unsigned char *bytes;
    size_t length;
} WebFile;

// The last has no name.
extern const WebFile wend_web_files[];

#endif
