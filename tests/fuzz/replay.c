// Stands in for libFuzzer in an ordinary build: runs a target on each file that a pattern matches.
#include "trial.h"

#include "load/file.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    glob_t files;
    REQUIRE(argc == 2 && glob(argv[1], 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *bytes = NULL;
        size_t length = 0;
        fprintf(stderr, "%s\n", files.gl_pathv[i]);
        REQUIRE(wend_file_read(NULL, files.gl_pathv[i], &bytes, &length, NULL) == WEND_OK);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, length);
        free(bytes);
    }
    globfree(&files);
    return 0;
}
