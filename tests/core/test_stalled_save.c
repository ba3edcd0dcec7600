// A saving thread that is descheduled. The linker sends a save here once it has taken its snapshot.
#include "cases.h"
#include "save/writer.h"
#include "support/process.h"

static WendEngine *overtaken;
static Take played;

char *real_save_write(const Snapshot *snapshot) __asm__("__real_wend_save_write");
char *stalled_save_write(const Snapshot *snapshot) __asm__("__wrap_wend_save_write");

// Does what the other threads would do meanwhile.
char *stalled_save_write(const Snapshot *snapshot)
{
    for (int block = 0; overtaken && block < 8; block++) {
        ck_assert(!wend_engine_send(overtaken, block == 4 ? "load next.yaml" : "scale C", NULL));
        wend_engine_advance(overtaken, 0.5, 0);
        take_poll(&played, overtaken);
    }
    return real_save_write(snapshot);
}

START_TEST(a_saver_that_stalls_holds_up_no_note_and_no_command)
{
    scratch_enter();
    file_write("next.yaml", STEPS("7"));
    WendEngine *engine = engine_of(STEPS("0 1 2"), NULL);
    ck_assert(!wend_engine_send(engine, "scale D dorian", NULL));
    wend_engine_advance(engine, 1, 0);
    take_poll(&played, engine);
    char *prompt = NULL;
    char *stalled = NULL;
    ck_assert(!wend_engine_save(engine, &prompt, NULL));
    overtaken = engine;
    ck_assert(!wend_engine_save(engine, &stalled, NULL));
    overtaken = NULL;
    ck_assert_str_eq(take_show(&played, NOTES),
                     "0:D4 1:E4 2:E4 3:C4 4:D4 5:E4 6:C4 7:D4 8:C5 9:C5");
    ck_assert_str_eq(stalled, prompt);
    wend_free(prompt);
    wend_free(stalled);
    take_free(&played);
    wend_engine_free(engine);
    scratch_leave();
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("stalled save", a_saver_that_stalls_holds_up_no_note_and_no_command);
}
