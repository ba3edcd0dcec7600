// Options whose `size` was forgotten are refused, not ignored.
#include "cases.h"

#include "support/process.h"

#include <wend/wend.h>

static WendDiagnostics *errors;

static void expect_refusal(WendStatus status)
{
    ck_assert_int_eq(status, WEND_ERROR_ARGUMENT);
    assert_contains(wend_diagnostics_get(errors, 0)->message, "`size`");
    wend_diagnostics_clear(errors);
}

START_TEST(every_function_with_options_needs_their_size)
{
    errors = wend_diagnostics_new();
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    WendPlayer *player = NULL;
    void *bytes = NULL;
    size_t length = 0;
    char *text = NULL;

    const WendSongOptions confined = {.files = WEND_FILES_NONE};
    expect_refusal(
        wend_song_load_file(SOURCE_ROOT "/examples/walk.yaml", &confined, &song, errors));
    expect_refusal(wend_song_load_steps("0", &confined, &song, errors));
    ck_assert_ptr_null(song);
    ck_assert_int_eq(wend_song_load_steps("0", NULL, &song, errors), WEND_OK);

    expect_refusal(wend_engine_new(song, &(WendEngineOptions){.bars = 1}, &engine, errors));
    ck_assert_ptr_null(engine);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, errors), WEND_OK);

    const WendExportOptions export = {.sample_rate = 8000};
    expect_refusal(wend_export(engine, "missing/out.mid", &export, errors));
    expect_refusal(wend_export_memory(engine, "mid", &export, &bytes, &length, errors));

    const WendImportOptions import = {.scale = "D"};
    expect_refusal(wend_import("missing/in.mid", "missing/out.yaml", &import, errors));
    expect_refusal(wend_import_memory("", 0, NULL, &import, &text, errors));

    if (wend_features() & WEND_FEATURE_DEVICES) {
        const WendPlayerOptions options = {.sample_rate = 8000};
        expect_refusal(wend_player_new(engine, &options, &player, errors));
    }
    wend_engine_free(engine);
    wend_song_release(song);
    wend_diagnostics_free(errors);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("options", every_function_with_options_needs_their_size);
}
