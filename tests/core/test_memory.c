// The linker sends the library's own allocations here, to be counted or made to fail.
#include "cases.h"
#include "storm.h"
#include "support/process.h"

#include <wend/import.h>

#include <string.h>

static long calls;
static long failing_call; // 0 is none
static bool is_playing;

static bool succeeds(void)
{
    return ++calls != failing_call;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
#define WRAP(name, parameters, arguments)                   \
    void *__real_##name parameters;                         \
    void *__wrap_##name parameters;                         \
    void *__wrap_##name parameters                          \
    {                                                       \
        return succeeds() ? __real_##name arguments : NULL; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))

// `record` takes pieces of an arena that was set aside for it. One that grew would call the above.
void *__real_wend_arena_alloc(Arena *arena, size_t count, size_t size);
void *__wrap_wend_arena_alloc(Arena *arena, size_t count, size_t size);
void *__wrap_wend_arena_alloc(Arena *arena, size_t count, size_t size)
{
    return is_playing || succeeds() ? __real_wend_arena_alloc(arena, count, size) : NULL;
}

void __real_free(void *memory);
void __wrap_free(void *memory);

void __wrap_free(void *memory)
{
    calls += failing_call == 0;
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

// Sends a command before each block. Returns the calls made by the clock and poll roles.
static long calls_in_storm(Rng rng, WendFont *font)
{
    static float samples[2 * 400];
    Draft song = {0};
    Draft script = {0};
    add_song(&song, &rng);
    add_script(&script, &rng, 80);
    calls = 0;
    WendEngine *engine = engine_of(song.text, NULL);
    schedule(engine, script.text);
    ck_assert_int_gt(calls, 100); // they are being counted
    ck_assert(!font || wend_engine_use_synth(engine, font, 8000, NULL) == WEND_OK);

    long forbidden = 0;
    WendPosition position = {.size = sizeof position};
    for (int block = 0; !position.finished; block++) {
        Draft command = {0};
        add_command(&command, &rng);
        ck_assert_int_eq(wend_engine_send(engine, block < 300 ? command.text : "stop", NULL),
                         WEND_OK);
        calls = 0;
        is_playing = true;
        if (font) {
            wend_engine_render(engine, samples, COUNT_OF(samples) / 2, 0);
        } else {
            wend_engine_advance(engine, 0.05, 0);
        }
        while (wend_engine_poll(engine)) {
        }
        wend_engine_position(engine, &position);
        is_playing = false;
        forbidden += calls;
    }
    wend_engine_free(engine);
    return forbidden;
}

START_TEST(moving_time_on_neither_allocates_nor_frees)
{
    for (Rng rng = 0; rng < 10; rng++) {
        ck_assert_int_eq(calls_in_storm(rng, NULL), 0);
    }
#if WEND_HAVE_AUDIO
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file("builtin", &font, NULL), WEND_OK);
    ck_assert_int_eq(calls_in_storm(0, font), 0);
    wend_font_release(font);
#endif
}
END_TEST

static WendStatus set_up(const Draft *text, const Draft *script)
{
    const WendSongOptions options = {.size = sizeof options, .scale = "D minor"};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    WendStatus status = wend_song_load_text(text->text, text->length, NULL, &options, &song, NULL);
    status = status ? status : wend_song_check(song, NULL);
    status = status ? status : wend_engine_new(song, NULL, &engine, NULL);
    status =
        status ? status : wend_engine_schedule(engine, script->text, script->length, NULL, NULL);
    char *save = NULL;
    if (status == WEND_OK) {
        wend_engine_advance(engine, 5, 0);
        status = wend_engine_save(engine, &save, NULL);
    }
    status = status ? status : wend_engine_restore(engine, save, strlen(save), NULL);
    status = status ? status : wend_engine_send(engine, "load next.yaml over 1 bar", NULL);
    wend_free(save);
    wend_engine_free(engine);
    wend_song_release(song);
    return status;
}

START_TEST(any_allocation_may_fail)
{
    Rng rng = 0;
    Draft song = {0};
    Draft script = {0};
    add_song(&song, &rng);
    add_script(&script, &rng, 80);
    scratch_enter();
    file_write("next.yaml", "{scale: D odd.scl, tracks: {a: {like: 0 1 2 1, chart: true}}}");
    file_write("odd.scl", "Odd\n2\n3/2\n2/1\n");
    long call = 0;
    for (bool failed = true; failed;) {
        calls = 0;
        failing_call = ++call;
        const WendStatus status = set_up(&song, &script);
        failed = calls >= call;
        failing_call = 0; // Check allocates too
        ck_assert_msg(status == (failed ? WEND_ERROR_MEMORY : WEND_OK), "call %ld gave %s", call,
                      wend_status_text(status));
    }
    ck_assert_int_gt(call, 100);
    scratch_leave();
}
END_TEST

START_TEST(any_allocation_of_an_import_may_fail)
{
    static const char file[] = "MThd\0\0\0\6\0\0\0\1\0\1MTrk\0\0\0\x13"
                               "\0\xFF\3\1a\0\xC0\1\0\x90<@\x7F>@\1\x99$@";
    long call = 0;
    for (bool failed = true; failed;) {
        char *song = NULL;
        calls = 0;
        failing_call = ++call;
        const WendStatus status =
            wend_import_memory(file, sizeof file - 1, NULL, NULL, &song, NULL);
        failed = calls >= call;
        failing_call = 0;
        ck_assert_msg(status == (song ? WEND_OK : WEND_ERROR_MEMORY) && (song || failed),
                      "call %ld gave %s", call, wend_status_text(status));
        wend_free(song);
    }
    ck_assert_int_gt(call, 20);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("memory", moving_time_on_neither_allocates_nor_frees, any_allocation_may_fail,
                    any_allocation_of_an_import_may_fail);
}
