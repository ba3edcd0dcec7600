// The sound of a small game. It reads every file from one tar archive, and has a pause menu, two
// sliders, a level that is loaded ahead, a streamed bed and a save that outlives a patch.
//
//     cc dungeon.c $(pkg-config --cflags --libs wend) -pthread -o dungeon
//     ./dungeon dungeon.tar                        # type `help`, and listen
//     ./dungeon dungeon.tar demo.wav <demo.input   # needs no sound card
//
// In a tar archive the last copy of a file counts, so this is a patch:
//
//     tar -rf dungeon.tar crypt.yaml
#define _POSIX_C_SOURCE 200809L // NOLINT: the system's own name, which asks for nanosleep()

#include <wend/wend.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAVE_FILE "dungeon.save"

enum {
    SAMPLE_RATE = 48000,
    FRAMES_PER_UPDATE = 480,
    TAR_BLOCK = 512,
    TAR_NAME = 100, // the bytes of a header's name, and where its size is, in octal
    TAR_SIZE = 124,
    LONGEST_SAVE = 1 << 20,
};

// Shows the errors and warnings of a call, and returns whether it went well.
static bool went_well(WendStatus status, WendDiagnostics *said)
{
    for (size_t i = 0; wend_diagnostics_get(said, i); i++) {
        fprintf(stderr, "%s\n", wend_diagnostics_get(said, i)->text);
    }
    wend_diagnostics_clear(said);
    return status == WEND_OK;
}

// 1. The archive. Several threads read it at once, so each open file has a FILE of its own.

typedef struct PackedFile {
    FILE *archive;
    long start;
} PackedFile;

static void close_packed(void *user, void *handle)
{
    (void)user;
    PackedFile *packed = handle;
    if (packed && packed->archive) {
        fclose(packed->archive);
    }
    free(packed);
}

static bool open_packed(void *archive_path, const char *path, WendAssetFile *file)
{
    PackedFile *packed = calloc(1, sizeof *packed);
    FILE *archive = packed ? (packed->archive = fopen(archive_path, "rb")) : NULL;
    char header[TAR_BLOCK + 1] = {0};
    while (archive && fread(header, TAR_BLOCK, 1, archive) == 1 && header[0]) {
        const long length = (long)(strtoul(header + TAR_SIZE, NULL, 8) & 0x3FFFFFFF);
        if (strncmp(header, path, TAR_NAME) == 0) {
            packed->start = ftell(archive);
            file->length = (size_t)length;
            file->version = (uint64_t)packed->start; // a patched file lies elsewhere
        }
        fseek(archive, (length + TAR_BLOCK - 1) / TAR_BLOCK * TAR_BLOCK, SEEK_CUR);
    }
    if (!packed || packed->start == 0) {
        close_packed(NULL, packed);
        return false;
    }
    file->handle = packed;
    return true;
}

static size_t read_packed(void *user, void *handle, size_t offset, void *buffer, size_t count)
{
    (void)user;
    const PackedFile *packed = handle;
    const bool found = fseek(packed->archive, packed->start + (long)offset, SEEK_SET) == 0;
    return found ? fread(buffer, 1, count, packed->archive) : 0;
}

// 2. Levels. Loading and decoding take time, so the next level gets a thread.

typedef struct Level {
    WendAssets *assets;
    const char *path;
    WendSong *song; // or null if it could not be loaded
    pthread_t loader;
    bool loading;
} Level;

static void *load_level(void *user)
{
    Level *level = user;
    WendDiagnostics *said = wend_diagnostics_new();
    const WendSongOptions options = {.size = sizeof options, .assets = level->assets};
    if (went_well(wend_song_load_file(level->path, &options, &level->song, said), said)) {
        went_well(wend_song_decode(level->song, SAMPLE_RATE, NULL, NULL, said), said);
    }
    wend_diagnostics_free(said);
    return NULL;
}

static void load_ahead(Level *level)
{
    if (!level->loading && !level->song) {
        level->loading = pthread_create(&level->loader, NULL, load_level, level) == 0;
    }
}

static WendSong *await_level(Level *level)
{
    if (level->loading) {
        pthread_join(level->loader, NULL);
        level->loading = false;
    } else if (!level->song) {
        load_level(level);
    }
    return level->song;
}

// 3. The sound. A player sends it to the sound card; without one, the game renders it itself.

typedef struct Game {
    Level levels[2];
    int level;
    bool paused;
    WendEngine *engine;
    WendPlayer *player;
    FILE *recording;
    WendDiagnostics *said;
} Game;

// For a processor that puts a number's lowest byte first.
static void write_wav_header(FILE *wav, uint32_t data_bytes)
{
    const uint32_t float_stereo = 3 | 2 << 16;
    const uint32_t frame_and_sample_size = 8 | 32 << 16;
    uint32_t words[] = {0,
                        36 + data_bytes,
                        0,
                        0,
                        16,
                        float_stereo,
                        SAMPLE_RATE,
                        8 * SAMPLE_RATE,
                        frame_and_sample_size,
                        0,
                        data_bytes};
    memcpy(&words[0], "RIFF", 4);
    memcpy(&words[2], "WAVEfmt ", 8);
    memcpy(&words[9], "data", 4);
    rewind(wav);
    fwrite(words, sizeof words, 1, wav);
}

static bool start_sound(Game *game, WendSong *song, const char *wav_path)
{
    // A file is rendered faster than real time, so it must not leave the stream to a thread.
    const WendEngineOptions options = {.size = sizeof options,
                                       .streams = wav_path ? WEND_STREAMS_IN_RENDER
                                                           : WEND_STREAMS_ON_THREAD};
    WendPlayerOptions speakers = {.size = sizeof speakers, .sample_rate = SAMPLE_RATE};
    WendDiagnostics *said = game->said;
    const bool started =
        went_well(wend_font_load_file("builtin", &speakers.font, said), said) &&
        went_well(wend_engine_new(song, &options, &game->engine, said), said) &&
        went_well(wav_path ? wend_engine_use_synth(game->engine, speakers.font, SAMPLE_RATE, said)
                           : wend_player_new(game->engine, &speakers, &game->player, said),
                  said);
    wend_font_release(speakers.font);
    if (started && wav_path && (game->recording = fopen(wav_path, "wb"))) {
        write_wav_header(game->recording, 0);
    } else if (started && wav_path) {
        perror(wav_path);
    }
    return game->player || game->recording;
}

// One turn of the game's loop, which lasts a hundredth of a second.
static void update(Game *game)
{
    if (game->recording) {
        float samples[2 * FRAMES_PER_UPDATE];
        wend_engine_render(game->engine, samples, FRAMES_PER_UPDATE, 0);
        fwrite(samples, sizeof samples, 1, game->recording);
    } else {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        went_well(wend_player_update(game->player, game->said), game->said);
    }
    for (const WendEvent *event; (event = wend_engine_poll(game->engine));) {
        if (event->type == WEND_EVENT_SECTION || event->type == WEND_EVENT_WARNING) {
            printf("%5.2f s  %s: %s\n", event->seconds, event->song->title, event->text);
        }
    }
}

static bool stop_sound(Game *game)
{
    wend_player_free(game->player);
    wend_engine_free(game->engine);
    if (game->recording) {
        write_wav_header(game->recording, (uint32_t)ftell(game->recording) - 44);
    }
    return !game->recording || (!ferror(game->recording) & (fclose(game->recording) == 0));
}

// 4. What the player does.

static bool send(Game *game, const char *commands)
{
    return went_well(wend_engine_send(game->engine, commands, game->said), game->said);
}

// The level is already decoded, so the change starts with the next block. It also ends a pause.
static bool enter_level(Game *game, int level, const char *when)
{
    WendSong *song = await_level(&game->levels[level]);
    if (!song || !went_well(wend_engine_load(game->engine, song, when, game->said), game->said)) {
        return false;
    }
    game->level = level;
    game->paused = false;
    load_ahead(&game->levels[!level]);
    return true;
}

// The game's own state is the level's number. Wend's is the text after it.
static bool save(Game *game)
{
    char *music = NULL;
    if (!went_well(wend_engine_save(game->engine, &music, game->said), game->said)) {
        return false;
    }
    FILE *file = fopen(SAVE_FILE, "w");
    const bool saved = file && (fprintf(file, "%d\n%s", game->level, music) > 0) & !fclose(file);
    if (!saved) {
        perror(SAVE_FILE);
    }
    wend_free(music);
    return saved;
}

// The song may have been patched since. If so, the warnings say what could not be kept.
static bool restore(Game *game)
{
    static char text[LONGEST_SAVE];
    FILE *file = fopen(SAVE_FILE, "r");
    if (!file) {
        perror(SAVE_FILE);
        return false;
    }
    const int level = fgetc(file) == '1';
    const size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    return enter_level(game, level, "now") &&
           went_well(wend_engine_restore_adapted(game->engine, text, length, game->said),
                     game->said) &&
           send(game, "resume"); // it may have been saved from the menu
}

static bool obey(Game *game, const char *word, double number)
{
    char command[64];
    if (strcmp(word, "wait") == 0) {
        for (int turn = 0; turn < number * SAMPLE_RATE / FRAMES_PER_UPDATE; turn++) {
            update(game);
        }
        return true;
    }
    if (strcmp(word, "music") == 0 || strcmp(word, "effects") == 0) { // each is a bus
        snprintf(command, sizeof command, "trim %s %.3f over 100ms", word, number / 100);
        return send(game, command);
    }
    if (strcmp(word, "menu") == 0) {
        game->paused = !game->paused;
        return send(game, game->paused ? "pause\ncue click" : "resume\ncue click");
    }
    if (strcmp(word, "fight") == 0 || strcmp(word, "flee") == 0) {
        return send(game, word[1] == 'i' ? "set foes true" : "set foes false");
    }
    if (strcmp(word, "hit") == 0) {
        return send(game, "cue hit");
    }
    if (strcmp(word, "stairs") == 0) {
        return enter_level(game, !game->level, "now over 2s");
    }
    if (strcmp(word, "save") == 0 || strcmp(word, "restore") == 0) {
        return word[0] == 's' ? save(game) : restore(game);
    }
    puts("fight, flee, hit, stairs, menu, music 0..100, effects 0..100, save, restore, "
         "wait SECONDS, quit");
    return strcmp(word, "help") == 0;
}

// Returns whether every line was carried out.
static bool play(Game *game)
{
    bool obeyed = true;
    char line[256];
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4) != 0) {
        char *rest = line + strcspn(line, " \r\n");
        const double number = strtod(rest, NULL);
        *rest = '\0';
        obeyed &= !*line || *line == '#' || obey(game, line, number);
        update(game);
    }
    return obeyed;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "Usage: %s ARCHIVE [OUT.wav]\n", argv[0]);
        return 2;
    }
    const WendAssetCallbacks archive = {sizeof archive, open_packed, read_packed, close_packed,
                                        .user = argv[1]};
    WendAssets *assets = NULL;
    WendDiagnostics *said = wend_diagnostics_new();
    bool played = went_well(wend_assets_new(&archive, &assets, said), said);
    Game game = {{{assets, .path = "crypt.yaml"}, {assets, .path = "keep.yaml"}}, .said = said};
    played =
        played && await_level(&game.levels[0]) && start_sound(&game, game.levels[0].song, argv[2]);
    if (played) {
        load_ahead(&game.levels[1]);
        played = play(&game);
        wend_song_release(await_level(&game.levels[1]));
    }
    played &= stop_sound(&game);
    wend_song_release(game.levels[0].song);
    wend_assets_release(assets);
    wend_diagnostics_free(said);
    return !played;
}
