// One engine with a thread in each of its roles. It tells most under a sanitizer.
#include "cases.h"
#include "storm.h"

#include <pthread.h>
#include <sched.h>

enum {
    SENDS = 3000, // more than the queue of commands holds
};

static bool has_finished(const WendEngine *engine)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    return position.finished;
}

static void *run_clock(void *engine)
{
    while (!has_finished(engine)) {
        wend_engine_advance(engine, 0.01, 0);
        sched_yield();
    }
    return NULL;
}

static void *run_control(void *engine)
{
    Dice dice = 1;
    for (int i = 1; i <= SENDS; i++) {
        Draft command = {0};
        add_command(&command, &dice);
        while (wend_engine_send(engine, i < SENDS ? command.text : "stop", NULL) ==
               WEND_ERROR_FULL) {
            sched_yield();
        }
    }
    return NULL;
}

START_TEST(every_send_is_applied_or_counted_as_a_dropped_event)
{
    Draft song = {0};
    add_song(&song, &(Dice){1});
    const WendEngineOptions options = {.size = sizeof options, .event_capacity = 1 << 16};
    WendEngine *engine = engine_of(song.text, &options);
    pthread_t clock;
    pthread_t control;
    ck_assert_int_eq(pthread_create(&clock, NULL, run_clock, engine), 0);
    ck_assert_int_eq(pthread_create(&control, NULL, run_control, engine), 0);
    Take take = {0};
    for (bool finished = false; !finished; sched_yield()) {
        finished = has_finished(engine);
        take_poll(&take, engine);
    }
    pthread_join(clock, NULL);
    pthread_join(control, NULL);

    uint64_t applied = 0;
    for (size_t i = 0; i < take.count; i++) {
        applied += take.events[i].type == WEND_EVENT_COMMAND;
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert(applied <= SENDS && applied + position.dropped_events >= SENDS);
    check_well_formed(&take);
    take_free(&take);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("threads", every_send_is_applied_or_counted_as_a_dropped_event);
}
