#include "offset.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_MILLISECONDS = 500
};

// Empty if there is no home. The XDG specification says to ignore a relative folder.
static StrBuf offset_path(void)
{
    const char *config = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    StrBuf path = {0};
    if (config && *config == '/') {
        strbuf_add(&path, "%s/wend/offset", config);
    } else if (home && *home) {
        strbuf_add(&path, "%s/.config/wend/offset", home);
    }
    return path;
}

static Exit read_offset(FILE *file, const char *path, double *seconds)
{
    char line[64] = "";
    char *end = line;
    const double milliseconds = fgets(line, sizeof line, file) ? strtod(line, &end) : 0;
    const char *rest = end + strspn(end, " ");
    rest += strncmp(rest, "ms", 2) == 0 ? 2 : 0;
    if (end == line || rest[strspn(rest, " \r\n")] || !(fabs(milliseconds) <= MAX_MILLISECONDS)) {
        return fail(EXIT_FAILED,
                    "%s must hold an offset from -%d to %d ms, such as \"25 ms\"; run `wend "
                    "calibrate`, or remove it",
                    path, MAX_MILLISECONDS, MAX_MILLISECONDS);
    }
    *seconds = milliseconds / 1000;
    return EXIT_OK;
}

Exit offset_load(double *seconds)
{
    *seconds = 0;
    StrBuf path = offset_path();
    FILE *file = path.bytes ? fopen(path.bytes, "r") : NULL;
    Exit status = EXIT_OK;
    if (file) {
        status = read_offset(file, path.bytes, seconds);
        fclose(file);
    } else if (path.bytes && errno != ENOENT && errno != ENOTDIR) {
        status = fail(EXIT_FAILED, "cannot read %s: %s", path.bytes, strerror(errno));
    }
    strbuf_free(&path);
    return status;
}

// A failure shows when the file is opened.
static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool write_offset(const char *path, long milliseconds)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    const bool written = fprintf(file, "%ld ms\n", milliseconds) > 0;
    return fclose(file) == 0 && written;
}

Exit offset_store(double seconds)
{
    StrBuf path = offset_path();
    if (!path.bytes) {
        return fail(EXIT_FAILED, "there is nowhere to store it: set HOME or XDG_CONFIG_HOME");
    }
    make_folders(path.bytes);
    StrBuf draft = {0};
    strbuf_add(&draft, "%s.%ld", path.bytes, (long)getpid());
    Exit status = EXIT_OK;
    if (write_offset(draft.bytes, lround(seconds * 1000)) && rename(draft.bytes, path.bytes) == 0) {
        say("stored it in %s for `wend jam`", path.bytes);
    } else {
        status = fail(EXIT_FAILED, "cannot write %s: %s", path.bytes, strerror(errno));
        remove(draft.bytes);
    }
    strbuf_free(&draft);
    strbuf_free(&path);
    return status;
}
