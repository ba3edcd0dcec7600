// Reading a save into a new deck, which the clock thread then swaps in whole.
#include "engine/save.h"

#include "engine/state.h"
#include "load/file.h"
#include "load/song.h"

#include <string.h>

typedef struct Reader {
    ArchiveCodec codec;
    Parser parser;
    CommandContext context;
    Text rest;
} Reader;

static Text next_word(Reader *reader)
{
    wend_text_skip(&reader->rest, SPACES);
    return wend_text_take_until(&reader->rest, SPACES);
}

static void refuse_at(Reader *reader, Text where)
{
    wend_fail(&reader->parser, where, "this save is damaged");
}

static void refuse(ArchiveCodec *codec)
{
    refuse_at((Reader *)codec, ((Reader *)codec)->rest);
}

// Up to `most` digits of this base, which must be all of the word.
static uint64_t read_digits(Reader *reader, Text word, uint64_t base, size_t most)
{
    static const char digits[] = "0123456789abcdef";
    uint64_t value = 0;
    bool valid = !wend_text_empty(word) && wend_text_length(word) <= most;
    for (const char *at = word.at; valid && at < word.end; at++) {
        const char *digit = memchr(digits, *at, base);
        valid = digit != NULL;
        value = valid ? value * base + (uint64_t)(digit - digits) : 0;
    }
    if (!valid) {
        refuse_at(reader, word);
    }
    return value;
}

static uint64_t read_hex(Reader *reader, Text word)
{
    return read_digits(reader, word, 16, 16);
}

static int64_t read_decimal(Reader *reader, Text word)
{
    const bool negative = wend_text_take(&word, "-");
    const uint64_t digits = read_digits(reader, word, 10, 19);
    const int64_t size = (int64_t)MIN(digits, INT64_MAX);
    return negative ? -size : size;
}

static void read_heading(ArchiveCodec *codec, const char *name)
{
    const Text word = next_word((Reader *)codec);
    if (!wend_text_is(word, name)) {
        refuse_at((Reader *)codec, word);
    }
}

static int64_t read_whole(ArchiveCodec *codec, int64_t value, int64_t low, int64_t high)
{
    Reader *reader = (Reader *)codec;
    const Text word = next_word(reader);
    value = read_decimal(reader, word);
    if (value < low || value > high) {
        refuse_at(reader, word);
    }
    return reader->parser.status ? low : value;
}

static double read_real(ArchiveCodec *codec, double value, double low, double high)
{
    Reader *reader = (Reader *)codec;
    Text word = next_word(reader);
    if (wend_text_take(&word, "x")) {
        const uint64_t bits = read_hex(reader, word);
        memcpy(&value, &bits, sizeof value);
    } else {
        value = (double)read_decimal(reader, word);
    }
    if (!(value >= low && value <= high)) {
        refuse_at(reader, word);
    }
    return reader->parser.status ? low : value;
}

static const Command *read_command(ArchiveCodec *codec, const Command *given, Verb verb)
{
    static const char *const names[VERB_COUNT] = {
        [VERB_GO] = "go", [VERB_SCALE] = "scale", [VERB_STEPS] = "steps"};
    (void)given;
    Reader *reader = (Reader *)codec;
    const Text line = wend_text_trim(wend_text_take_until(&reader->rest, "\r\n"));
    Text words = line;
    if (wend_text_is(line, "-")) {
        return NULL;
    }
    if (!wend_text_is(wend_text_take_word(&words), names[verb])) {
        refuse_at(reader, line);
    }
    Command *command = PARSER_NEW(&reader->parser, Command, 1);
    if (command) {
        wend_parse_command(&reader->parser, &reader->context, line, command);
    }
    return reader->parser.status ? NULL : command;
}

// Returns the song that it is for, of the two that commands are read for, or null.
static WendSong *read_head(Reader *reader, uint64_t *seed)
{
    Parser *parser = &reader->parser;
    const Text mark = next_word(reader);
    if (!wend_text_is(mark, SAVE_MARK)) {
        wend_fail(parser, mark, "this is not a save of Wend's");
    }
    const Text version = next_word(reader);
    if (read_decimal(reader, version) != SAVE_VERSION) {
        wend_fail(parser, version, "this save needs a later Wend: this one reads version %d",
                  SAVE_VERSION);
    }
    const Text checksum = next_word(reader);
    if (read_hex(reader, checksum) != wend_save_checksum(reader->rest)) {
        wend_fail(parser, checksum, "this save is damaged: it has been changed or cut short");
    }
    read_heading(&reader->codec, "song");
    const Text song = next_word(reader);
    const uint64_t fingerprint = read_hex(reader, song);
    *seed = read_hex(reader, next_word(reader));
    const CommandContext *songs = &reader->context;
    WendSong *match = fingerprint == songs->newest->fingerprint ? songs->newest : songs->playing;
    if (fingerprint != match->fingerprint) {
        wend_fail(parser, song, "this save is of another song than %s, or of another version of it",
                  match->info.file);
    }
    return parser->status ? NULL : match;
}

// Adds the song to the batch, under the save's seed and with a new deck.
static WendStatus add_song(WendEngine *engine, Batch *batch, WendSong *song, uint64_t seed,
                           WendDiagnostics *diagnostics)
{
    WendSong *reseeded = NULL;
    const WendStatus status =
        seed == song->info.seed ? WEND_OK : wend_song_reseed(song, seed, &reseeded, diagnostics);
    if (status) {
        return status;
    }
    const bool added = wend_batch_add_song(batch, reseeded ? reseeded : song);
    wend_song_release(reseeded);
    return added ? wend_engine_make_decks(engine, batch, diagnostics)
                 : wend_report_no_memory(diagnostics);
}

static void read_deck(Reader *reader, Batch *batch)
{
    LoadedSong *loaded = batch->loads;
    Parser *parser = &reader->parser;
    parser->arena = &batch->arena;
    reader->context.newest = reader->context.playing = loaded->song;
    reader->context.may_have_jumped = true;
    wend_serialize_deck(loaded->deck, &(Archive){.codec = &reader->codec, .restores = true});
    if (!wend_text_empty(wend_text_trim(reader->rest))) {
        refuse(&reader->codec);
    }
    Command *command = PARSER_NEW(parser, Command, 1);
    if (command) {
        *command = (Command){.verb = VERB_RESTORE, .batch = batch, .loaded = loaded};
        wend_require_memory(parser, wend_batch_queue(batch, command, 1));
    }
}

static WendStatus read_save(WendEngine *engine, Reader *reader, WendDiagnostics *diagnostics)
{
    uint64_t seed = 0;
    Batch *batch = reader->context.batch;
    WendSong *song = read_head(reader, &seed);
    const WendStatus status =
        song ? add_song(engine, batch, song, seed, diagnostics) : reader->parser.status;
    if (status) {
        return status;
    }
    read_deck(reader, batch);
    return reader->parser.status;
}

WendStatus wend_engine_restore(WendEngine *engine, const char *save, size_t length,
                               WendDiagnostics *diagnostics)
{
    if (atomic_load(&engine->ended)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the performance has ended; restore the save in a new engine");
    }
    WendStatus status = wend_file_check("<save>", save, length, diagnostics);
    if (status) {
        return status;
    }
    Origin origin;
    Reader reader = {
        .codec = {read_heading, read_whole, read_real, read_command, refuse},
        .parser.diagnostics = diagnostics,
        .rest = wend_text_of_file(&origin, "<save>", save, length),
    };
    status = wend_engine_begin_batch(engine, &reader.context, diagnostics);
    status = status ? status : read_save(engine, &reader, diagnostics);
    return wend_engine_end_batch(engine, &reader.context, status, diagnostics);
}
