// Includes point one way.
#include "cases.h"

#include "support/process.h"

#include <glob.h>
#include <stdlib.h>

// What each folder may include besides itself, platform/, the public headers and the system's.
static const char *const layers[][2] = {
    {"lib/include/", ""},
    {"lib/base/", ""},
    {"lib/platform/", "base/"},
    {"lib/theory/", "base/"},
    {"lib/compose/", "base/ theory/"},
    {"lib/song/", "base/ theory/ compose/"},
    {"lib/load/", "base/ theory/ compose/ song/"},
    {"lib/command/", "base/ theory/ song/ load/"},
    {"lib/perform/", "base/ theory/ compose/ song/ command/ save/"},
    {"lib/save/", "base/ theory/ song/ perform/"},
    {"lib/midi/", "base/ theory/"},
    {"lib/audio/", "base/ theory/ song/"},
    {"lib/engine/", "base/ theory/ song/ load/ command/ perform/ save/ midi/ audio/"},
    {"lib/player/", "base/ theory/ midi/ audio/ engine/"},
    {"lib/export/", "base/ theory/ song/ midi/ audio/ engine/"},
    {"lib/import/", "base/ theory/ song/ load/ midi/ export/"},
    {"cli/", ""},
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool may_include(const char *path, const char *header)
{
    size_t own = 0;
    while (own < COUNT_OF(layers) && !starts_with(path, layers[own][0])) {
        own++;
    }
    ck_assert_msg(own < COUNT_OF(layers), "%s is in no layer", path);
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        const char *folder = layers[i][0] + strlen("lib/");
        if (*folder && starts_with(header, folder)) {
            return i == own || strstr(layers[own][1], folder) ||
                   (own > 0 && strcmp(folder, "platform/") == 0 && starts_with(path, "lib/"));
        }
    }
    if (starts_with(header, "../") && starts_with(path, "cli/") && strchr(path + 4, '/')) {
        header += strlen("../"); // a command's folder uses the program's own headers
    }
    return !starts_with(header, "../") && !starts_with(header, "lib/");
}

// Returns the number of includes.
static int check_file(const char *path)
{
    char *text = file_read(path, NULL);
    int count = 0;
    for (const char *at = text; (at = strstr(at, "#include ")); count++) {
        at += strlen("#include \"");
        ck_assert_msg(may_include(path + strlen(SOURCE_ROOT "/"), at), "%s includes %.*s", path,
                      (int)strcspn(at, "\">"), at);
    }
    free(text);
    return count;
}

START_TEST(each_layer_includes_only_those_below_it)
{
    glob_t files;
    ck_assert_int_eq(glob(SOURCE_ROOT "/lib/*/*.[ch]", 0, NULL, &files), 0);
    glob(SOURCE_ROOT "/lib/*/*/*.[ch]", GLOB_APPEND, NULL, &files);
    glob(SOURCE_ROOT "/cli/*.[ch]", GLOB_APPEND, NULL, &files);
    glob(SOURCE_ROOT "/cli/*/*.[ch]", GLOB_APPEND, NULL, &files);
    int includes = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        includes += check_file(files.gl_pathv[i]);
    }
    ck_assert_int_gt(includes, 100);
    globfree(&files);
}
END_TEST

START_TEST(a_wrong_include_is_noticed)
{
    ck_assert(!may_include("lib/perform/track.c", "load/text.h"));
    ck_assert(!may_include("lib/audio/mixer.c", "../midi/message.h"));
    ck_assert(!may_include("lib/include/wend/song.h", "base/ticks.h"));
    ck_assert(!may_include("cli/main.c", "base/macros.h"));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("layers", each_layer_includes_only_those_below_it, a_wrong_include_is_noticed);
}
