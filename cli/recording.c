#include "recording.h"

#include "input.h"
#include "platform/system.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool same_file(const char *a, const char *b)
{
    FileVersion first;
    FileVersion second;
    return system_file_version(a, &first) && system_file_version(b, &second) &&
           first.device == second.device && first.inode == second.inode;
}

Exit recording_open(Recording *recording, const Arguments *arguments)
{
    const char *path = arguments->values[FLAG_RECORD];
    *recording = (Recording){.path = path};
    if (!path) {
        return EXIT_OK;
    }
    if (input_is_file(arguments) && same_file(path, arguments->operand_text.bytes)) {
        return fail(EXIT_FAILED, "--record would overwrite the song; try --record take.script");
    }
    FileVersion old;
    recording->is_new = !system_file_version(path, &old);
    recording->file = fopen(path, "ab");
    return recording->file ? EXIT_OK
                           : fail(EXIT_FAILED, "cannot record to %s: %s", path, strerror(errno));
}

static void give_up(Recording *recording)
{
    if (!recording->failed) {
        say("cannot record to %s: %s", recording->path, strerror(errno));
    }
    recording->failed = true;
}

// A full disk may take part of a line, and `tempo 14` is not `tempo 140`.
static void drop_broken_line(const Recording *recording)
{
    if (!system_truncate(recording->file, recording->length)) {
        say("the last line of %s may be cut short", recording->path);
    }
}

// Each line is flushed, so that even a killed run leaves all that it played.
static void write_line(Recording *recording)
{
    StrBuf *line = &recording->line;
    if (line->length > 0 && !recording->failed &&
        (fputs(line->bytes, recording->file) < 0 || fflush(recording->file) != 0)) {
        give_up(recording);
        drop_broken_line(recording);
    }
    recording->length += line->length;
    strbuf_drop_front(line, line->length);
}

static void add_shell_word(StrBuf *text, const char *word)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./+,:";
    const bool bare = *word && !word[strspn(word, safe)];
    strbuf_add(text, bare ? " " : " '");
    for (; *word; word++) {
        strbuf_add(text, *word == '\'' ? "'\\''" : "%c", *word);
    }
    strbuf_add(text, bare ? "" : "'");
}

// The flags that stand for commands are left out: those are in the recording itself.
static void format_replay(StrBuf *text, const Performance *performance, const char *path)
{
    const Arguments *arguments = performance->arguments;
    strbuf_add(text, "wend play");
    if (arguments->operand_count > 0) {
        add_shell_word(text, arguments->operand_text.bytes);
    }
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        if (id == FLAG_SEED && performance->info->seed_was_drawn) {
            strbuf_add(text, " --seed %" PRIu64, performance->info->seed);
        } else if (arguments->values[id] &&
                   flags[id].group & (GROUP_MUSIC | GROUP_LENGTH | GROUP_SOUND)) {
            strbuf_add(text, " --%s", flags[id].name);
            if (flags[id].value) {
                add_shell_word(text, arguments->values[id]);
            }
        }
    }
    strbuf_add(text, " --script");
    add_shell_word(text, path);
}

void recording_format_replay(const Recording *recording, const Performance *performance,
                             StrBuf *text)
{
    StrBuf replay = {0};
    format_replay(&replay, performance, recording->path);
    strbuf_add_printable(text, replay.bytes, 0);
    strbuf_free(&replay);
}

// Once files are being loaded, the opening song's may change too, so the recording holds its text.
static void add_opening_song(Recording *recording)
{
    if (recording->opening) {
        const size_t size = wend_song_to_script(recording->opening, NULL, 0) + 1;
        char *text = checked(malloc(size));
        strbuf_add_bytes(&recording->line, text,
                         wend_song_to_script(recording->opening, text, size));
        free(text);
        recording->opening = NULL;
    }
}

void recording_begin(Recording *recording, const Performance *performance)
{
    if (!recording->file) {
        return;
    }
    recording->engine = performance->engine;
    recording->opening = performance->song;
    if (!system_truncate(recording->file, 0)) {
        give_up(recording);
    }
    strbuf_add(&recording->line, "# Recorded by wend %s. To replay it:\n#   ", wend_version());
    recording_format_replay(recording, performance, &recording->line);
    strbuf_add(&recording->line, "\n");
    if (performance->arguments->values[FLAG_WATCH]) {
        add_opening_song(recording);
    }
    write_line(recording);
}

void recording_add(Recording *recording, const WendEvent *event)
{
    if (recording->file) {
        if (event->type == WEND_EVENT_COMMAND && event->command.files) {
            add_opening_song(recording);
            strbuf_add(&recording->line, "%s", event->command.files);
        }
        strbuf_add_event(&recording->line, event, wend_event_to_script);
        write_line(recording);
        recording->ended =
            event->type == WEND_EVENT_END || (recording->ended && event->type != WEND_EVENT_LOAD);
    }
}

static void add_stop(Recording *recording)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(recording->engine, &position);
    const WendEvent stop = {.size = sizeof stop,
                            .type = WEND_EVENT_COMMAND,
                            .tick = llround(position.beat * WEND_TICKS_PER_BEAT),
                            .text = "stop"};
    recording_add(recording, &stop);
}

Exit recording_close(Recording *recording)
{
    if (recording->engine && !recording->ended) {
        add_stop(recording);
    }
    if (recording->file && fclose(recording->file) != 0) {
        give_up(recording);
    }
    if (recording->file && recording->is_new && !recording->engine) {
        remove(recording->path);
    }
    strbuf_free(&recording->line);
    return recording->failed ? EXIT_FAILED : EXIT_OK;
}
