// A save. Chance would never meet its checksum, so the input says how to change a real one:
//
//   3           which of the saves of band.yaml
//   41 -7       any number of lines, each the place of a word and what stands there instead.
//               Names and values count as separate words.
//   %%
//   4 cue hit   a script to go on with
//
// Each is also adapted to duo.yaml, and to band.yaml under another seed and tempo. An input that
// starts with `song` and a digit is the text of an edited song, to which that save is adapted.
//
// An input that starts with `clock` is the fields of a version 1 save, and is given its head. Any
// other is tried as it is.
#include "trial.h"

#include "save/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAVES = 10,
    MOST_WORDS = 4096,
    HEAD_WORDS = 3, // up to the checksum
};

static const char history[] = "0 go tower hall loop\n0 auto on\n0.5 move\n2 set heat 4\n"
                              "3 steps bass 0 _ 4\n4.5 pulse seen\n5 volume all 0.5 over 2 bars\n"
                              "6 scale D dorian\n7 cue riser\n8 direction bass pingpong\n"
                              "9 tempo 140 over 1 bar\n11 set mode combat\n12 at bridge 0.6\n"
                              "13 mute drums\n14 set paused on\n16 pause\n";

static const char *real_save(int number)
{
    static char *saves[SAVES];
    if (!saves[0]) {
        WendEngine *engine = trial_engine(trial_band(), "", 0);
        REQUIRE(wend_engine_schedule(engine, history, strlen(history), NULL, NULL) == WEND_OK);
        for (int i = 0; i < SAVES; i++) {
            REQUIRE(wend_engine_save(engine, &saves[i], NULL) == WEND_OK);
            wend_engine_advance(engine, 0.87, 0);
        }
        wend_engine_free(engine);
    }
    return saves[number];
}

// Writes the checksum over the end of the first line.
static char *sign(char *save)
{
    char *body = strchr(save, '\n');
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64,
             wend_save_checksum((Text){body, body + strlen(body), NULL}));
    memcpy(body - strlen(checksum), checksum, sizeof checksum - 1);
    return save;
}

// The caller frees the result.
static char *as_version_1(const char *fields)
{
    const char *real = real_save(0);
    const int head = (int)(strstr(real, "clock") - real);
    const size_t size = (size_t)head + strlen(fields) + 1;
    char *save = malloc(size);
    REQUIRE(save);
    snprintf(save, size, "%.*s%s", head, real, fields);
    save[strlen(SAVE_MARK " ")] = '1';
    return sign(save);
}

// The caller frees the result.
static char *change(const char *save, char *changes)
{
    const char *words[MOST_WORDS] = {0};
    char *lines = NULL;
    for (char *line = strtok_r(changes, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        const unsigned long place = strtoul(line, &line, 10) % MOST_WORDS;
        words[place] = *line ? line + 1 : NULL;
    }
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    REQUIRE(out);
    fprintf(out, SAVE_MARK " %d %16s\n", SAVE_VERSION, "");
    for (size_t place = 0; *save; place++) {
        const int size = (int)strcspn(save, " =\n");
        const char *word = words[place % MOST_WORDS];
        if (place >= HEAD_WORDS) {
            fprintf(out, "%.*s%c", word ? -1 : size, word ? word : save, save[size]);
        }
        save += size + 1;
    }
    REQUIRE(fclose(out) == 0);
    return sign(text);
}

static bool go_on_in(WendSong *song, const char *save, size_t length, const char *script)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendEngine *engine = trial_engine(song, "", 0);
    const WendStatus status = song == trial_band()
                                  ? wend_engine_restore(engine, save, length, diagnostics)
                                  : wend_engine_restore_adapted(engine, save, length, diagnostics);
    const bool restored = trial_accepted(status, diagnostics);
    if (restored) {
        wend_engine_schedule(engine, script, strlen(script), NULL, NULL);
        trial_play(engine, 0.5, "\n\n\n\nsave");
    } else {
        wend_engine_free(engine);
    }
    wend_diagnostics_free(diagnostics);
    return restored;
}

static bool go_on(const char *save, size_t length, const char *script)
{
    static WendSong *edits[2];
    if (!edits[0]) {
        WendSongOptions options = trial_options;
        REQUIRE(!wend_song_load_file(trial_path("duo.yaml"), &options, &edits[0], NULL));
        options.seed = "8";
        options.tempo = "99";
        REQUIRE(!wend_song_load_file(trial_path("band.yaml"), &options, &edits[1], NULL));
    }
    go_on_in(edits[0], save, length, script);
    go_on_in(edits[1], save, length, script);
    return go_on_in(trial_band(), save, length, script);
}

// No edit is a reason to refuse a real save.
static void adapt_to(int number, const char *text, size_t length)
{
    WendSong *song = trial_song(text, length);
    if (song) {
        REQUIRE(go_on_in(song, real_save(number), strlen(real_save(number)), "1 resume"));
    }
    wend_song_release(song);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t head = strlen("song0");
    if (size >= head && memcmp(data, "song", head - 1) == 0) {
        adapt_to(data[head - 1] % SAVES, (const char *)data + head, size - head);
        return 0;
    }
    if (size >= strlen("clock") && memcmp(data, "clock", strlen("clock")) == 0) {
        char *fields = trial_string(data, size);
        char *save = as_version_1(fields);
        go_on(save, strlen(save), "1 resume\n2 move");
        free(save);
        free(fields);
        return 0;
    }
    if (size == 0 || data[0] < '0' || data[0] > '9') {
        go_on((const char *)data, size, "");
        return 0;
    }
    char *input = trial_string(data, size);
    char *divider = strstr(input, "\n%%\n");
    const char *script = divider ? divider + strlen("\n%%\n") : "";
    if (divider) {
        *divider = '\0';
    }
    const bool changed = input[1] != '\0';
    char *save = change(real_save(input[0] - '0'), input + 1);
    REQUIRE(go_on(save, strlen(save), script) || changed);
    free(save);
    free(input);
    return 0;
}
