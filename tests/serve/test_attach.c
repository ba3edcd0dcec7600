// The service, attached to an engine that this program plays as a game would. It finds most under
// ThreadSanitizer. The linker sends the service's own allocations here, to be made to fail.
#include "support/scratch.h"
#include "support/suite.h"

#include <wend/serve.h>
#include <wend/wend.h>

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define SONG(title)                                                  \
    "{title: " title ", tempo: 960, params: {heat: 1, rain: false}," \
    " tracks: {low: {steps: 0 2 4}, high: {clips: {a: {steps: 7}, b: {steps: 9 _}}}}}"
#define STEP_SECONDS 0.01

// An OSC message whose address, with its terminator, fills whole words. It has no arguments.
#define SEND_OSC(socket, address) send_osc(socket, address "\0,\0\0", sizeof(address) + 4)

static atomic_long allocations;
static atomic_long failing_allocation; // 0 is none
static _Thread_local bool is_exempt;   // for the test library's own allocations

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*)
#define WRAP(name, parameters, arguments)                                                         \
    void *__real_##name parameters;                                                               \
    void *__wrap_##name parameters;                                                               \
    void *__wrap_##name parameters                                                                \
    {                                                                                             \
        return is_exempt || ++allocations != failing_allocation ? __real_##name arguments : NULL; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *memory, size_t size), (memory, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

static const WendServiceOptions any_ports = {sizeof any_ports, WEND_ANY_PORT, WEND_ANY_PORT,
                                             .workers = 1};

static WendEngine *engine_of(const char *path, WendFileAccess files, WendAssets *assets)
{
    const WendSongOptions options = {sizeof options, .files = files, .assets = assets};
    WendSong *song = NULL;
    WendEngine *engine = NULL;
    ck_assert_int_eq(wend_song_load_file(path, &options, &song, NULL), WEND_OK);
    ck_assert_int_eq(wend_engine_new(song, NULL, &engine, NULL), WEND_OK);
    wend_song_release(song);
    return engine;
}

static WendEngine *engine_with(WendAssets *assets)
{
    file_write("song.yaml", SONG("First"));
    file_write("other.yaml", SONG("Second"));
    return engine_of("song.yaml", WEND_FILES_BESIDE, assets);
}

static WendService *attach(WendEngine *engine, const WendServiceOptions *options)
{
    WendService *service = NULL;
    ck_assert_int_eq(wend_service_new(engine, options, &service, NULL), WEND_OK);
    return service;
}

static WendPlayer *play(WendEngine *engine)
{
    const WendPlayerOptions options = {sizeof options, .no_synth = true};
    WendPlayer *player = NULL;
    ck_assert_int_eq(wend_player_new(engine, &options, &player, NULL), WEND_OK);
    return player;
}

static int port_of(const char *url)
{
    return (int)strtol(strrchr(url, ':') + 1, NULL, 10);
}

static int connect_to(const char *url, int type)
{
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port_of(url)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int client = socket(AF_INET, type, 0);
    ck_assert_int_eq(connect(client, (const struct sockaddr *)&address, sizeof address), 0);
    return client;
}

static void send_osc(int client, const char *bytes, size_t length)
{
    ck_assert_uint_eq(length % 4, 0);
    ck_assert_int_eq(send(client, bytes, length, 0), length);
}

static int begin_request(const WendService *service, const char *route, const char *body)
{
    const int client = connect_to(wend_service_url(service), SOCK_STREAM);
    dprintf(client, *body ? "%s HTTP/1.0\r\nContent-Length: %zu\r\n\r\n%s" : "%s HTTP/1.0\r\n\r\n",
            route, strlen(body), body);
    return client;
}

// Reads until the service closes the connection. The result lasts until the next call.
static const char *read_all(int client)
{
    static char text[1 << 20];
    size_t length = 0;
    for (ssize_t more; (more = read(client, text + length, sizeof text - 1 - length)) > 0;) {
        length += (size_t)more;
    }
    text[length] = '\0';
    close(client);
    return text;
}

static const char *request(const WendService *service, const char *route, const char *body)
{
    return read_all(begin_request(service, route, body));
}

static void await_osc(int client, const char *address)
{
    char packet[1024] = "";
    while (strcmp(packet, address) != 0) {
        ck_assert_int_gt(recv(client, packet, sizeof packet, 0), 0);
    }
}

// Returns once the subscription has been taken, which the answer to a wrong command shows.
static int subscribe(const WendService *service)
{
    const int client = connect_to(wend_service_osc_url(service), SOCK_DGRAM);
    SEND_OSC(client, "/wend/subscribe");
    SEND_OSC(client, "/wend/wrong");
    await_osc(client, "/wend/error");
    return client;
}

// Performs a script with a load in it, and writes the host's events as the service would.
static void perform(WendEngine *engine, char *text)
{
    static const char script[] = "2:1 set rain true\n2:3 load other.yaml\n5:1 stop";
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), NULL, NULL), WEND_OK);
    for (bool ended = false; !ended;) {
        wend_engine_advance(engine, STEP_SECONDS, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine));) {
            char json[1024];
            wend_event_to_json(event, json, sizeof json);
            text += sprintf(text, "data: %s\n\n", json);
            ended = event->type == WEND_EVENT_END;
        }
        wend_engine_collect(engine);
    }
}

START_TEST(the_game_and_the_clients_each_get_every_event)
{
    static char alone[1 << 16];
    static char attached[1 << 16];
    WendEngine *engine = engine_with(NULL);
    perform(engine, alone);
    wend_engine_free(engine);

    engine = engine_with(NULL);
    WendService *service = attach(engine, &any_ports);
    const int subscriber = subscribe(service);
    const int listener = begin_request(service, "GET /events", "");
    ck_assert_int_eq(poll(&(struct pollfd){listener, POLLIN, 0}, 1, -1), 1);
    perform(engine, attached);
    size_t packets = 0;
    for (char packet[1024] = ""; strcmp(packet, "/wend/event/end") != 0; packets++) {
        ck_assert_int_gt(recv(subscriber, packet, sizeof packet, 0), 0);
    }
    wend_service_free(service);
    wend_engine_free(engine);

    ck_assert_uint_gt(count_of(alone, "\"note\""), 20);
    ck_assert(strcmp(attached, alone) == 0);
    ck_assert_ptr_nonnull(strstr(read_all(listener), alone));
    ck_assert_uint_eq(packets, count_of(alone, "data: "));
    close(subscriber);
}
END_TEST

// The host never polls, and what it got from wend_engine_song() must outlive the service's loads.
START_TEST(it_attaches_to_and_detaches_from_a_player)
{
    WendEngine *engine = engine_with(NULL);
    WendPlayer *player = play(engine);
    const WendSongInfo *first = wend_engine_song(engine);
    WendServiceOptions options = any_ports;
    options.watch = true;
    for (int i = 0; i < 12; i++) {
        WendService *service = attach(engine, &options);
        const int subscriber = subscribe(service);
        const int listener = begin_request(service, "GET /events", "");
        assert_contains(request(service, "POST /command", "load other.yaml now"), "200 OK");
        await_osc(subscriber, "/wend/event/load");
        const char *song = request(service, "GET /song", "");
        assert_contains(song, "Second");
        SEND_OSC(subscriber, "/wend/load/song.yaml/now/over/0.01s");
        wend_service_free(service);
        close(subscriber);
        close(listener);
    }
    ck_assert_str_eq(first->title, "First");
    ck_assert(!wend_player_finished(player));
    wend_player_free(player);
    wend_engine_free(engine);
}
END_TEST

static void *run_clock(void *engine)
{
    for (WendPosition now = {.size = sizeof now}; !now.finished;
         wend_engine_position(engine, &now)) {
        wend_engine_advance(engine, STEP_SECONDS, 0);
        while (wend_engine_poll(engine)) {
        }
    }
    return NULL;
}

START_TEST(observers_come_and_go_while_the_clock_races)
{
    WendEngine *engine = engine_with(NULL);
    pthread_t clock;
    ck_assert_int_eq(pthread_create(&clock, NULL, run_clock, engine), 0);
    for (int i = 0; i < 100; i++) {
        WendObserver *observer = NULL;
        ck_assert_int_eq(wend_observer_new(engine, &observer, NULL), WEND_OK);
        ck_assert_int_eq(wend_engine_send(engine, "load other.yaml now", NULL), WEND_OK);
        const WendEvent *event = NULL;
        while (!(event = wend_observer_poll(observer))) {
            wend_engine_collect(engine);
        }
        ck_assert_str_eq(event->song->tracks[0]->name,
                         wend_observer_song(observer)->tracks[0]->name);
        wend_observer_free(observer);
    }
    ck_assert_int_eq(wend_engine_send(engine, "stop", NULL), WEND_OK);
    pthread_join(clock, NULL);
    wend_engine_free(engine);
}
END_TEST

START_TEST(an_observer_that_stalls_costs_the_game_nothing)
{
    WendEngine *engine = engine_with(NULL);
    WendObserver *observer = NULL;
    ck_assert_int_eq(wend_observer_new(engine, &observer, NULL), WEND_OK);
    for (int i = 0; i < 400; i++) {
        ck_assert_int_eq(wend_engine_send(engine, "load other.yaml now", NULL), WEND_OK);
        wend_engine_advance(engine, 1, 0);
        while (wend_engine_poll(engine)) {
        }
    }
    WendPosition position = {.size = sizeof position};
    wend_engine_position(engine, &position);
    ck_assert_uint_eq(position.dropped_events, 0);
    ck_assert_uint_gt(wend_observer_dropped_events(observer), 0);
    size_t count = 0; // the songs that its unread events name are still there
    for (const WendEvent *event; (event = wend_observer_poll(observer));) {
        count += strcmp(event->song->title, "Second") == 0;
    }
    ck_assert_uint_gt(count, 100);
    wend_observer_free(observer);
    wend_engine_free(engine);
}
END_TEST

// A game's files, of which every one is the song. Reading can be held up.
static atomic_int version;
static atomic_bool reads_wait;
static atomic_bool is_reading;

static bool open_asset(void *user, const char *path, WendAssetFile *file)
{
    (void)user;
    (void)path;
    *file = (WendAssetFile){.length = strlen(SONG("First")), .version = (uint64_t)version};
    return true;
}

static size_t read_asset(void *user, void *handle, size_t offset, void *buffer, size_t count)
{
    (void)user;
    (void)handle;
    while (reads_wait) {
        is_reading = true;
        poll(NULL, 0, 1);
    }
    memcpy(buffer, &(version ? SONG("Fresh") : SONG("First"))[offset], count);
    return count;
}

START_TEST(no_osc_command_waits_for_a_load_or_a_reload)
{
    const WendAssetCallbacks callbacks = {sizeof callbacks, .open = open_asset, .read = read_asset};
    WendAssets *assets = NULL;
    ck_assert_int_eq(wend_assets_new(&callbacks, &assets, NULL), WEND_OK);
    WendEngine *engine = engine_with(assets);
    WendPlayer *player = play(engine);
    WendServiceOptions options = any_ports;
    options.watch = _i == 1;
    WendService *service = attach(engine, &options);
    const int client = subscribe(service);
    reads_wait = true;
    version = 1;
    if (!options.watch) {
        SEND_OSC(client, "/wend/load/slow.yaml/now/over/0.01s");
    }
    while (!is_reading) {
        poll(NULL, 0, 1);
    }
    SEND_OSC(client, "/wend/set/rain/true");
    await_osc(client, "/wend/event/param");
    if (_i == 2) {
        send_osc(client, "/wend/stop\0\0,\0\0", 16);
        await_osc(client, "/wend/event/end");
    }
    reads_wait = false;
    if (_i != 2) {
        await_osc(client, "/wend/event/load");
        ck_assert_str_eq(wend_engine_song(engine)->title, "Fresh");
    }
    wend_service_free(service);
    wend_player_free(player);
    wend_engine_free(engine);
    wend_assets_release(assets);
    close(client);
}
END_TEST

static void assert_refused(WendEngine *engine, WendServiceOptions options, WendStatus status,
                           const char *part)
{
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    WendService *service = NULL;
    options.size = sizeof options;
    ck_assert_int_eq(wend_service_new(engine, &options, &service, diagnostics), status);
    ck_assert_ptr_null(service);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->message, part);
    wend_diagnostics_free(diagnostics);
}

START_TEST(its_guards_hold_in_a_game)
{
    WendEngine *engine = engine_with(NULL);
    WendServiceOptions options = any_ports;
    options.listen = "127.0.0.1";
    assert_refused(engine, options, WEND_ERROR_ARGUMENT, "needs a `token`");

    char token[] = "secret";
    options.token = token;
    WendService *service = attach(engine, &options);
    token[0] = 'x'; // it has its own copy
    assert_contains(wend_service_osc_url(service), "osc.udp://127.0.0.1:");
    assert_contains(request(service, "GET /song?token=xecret", ""), "401");
    assert_contains(request(service, "GET /song?token=secret", ""), "First");
    assert_contains(request(service, "POST /command?token=secret", "load ../song.yaml"), "folder");

    assert_refused(engine, any_ports, WEND_ERROR_ARGUMENT, "one observer or service");
    assert_refused(NULL, (WendServiceOptions){.http = port_of(wend_service_url(service))},
                   WEND_ERROR_DEVICE, "another port with `http`");
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGINT));
    wend_service_free(service);
    wend_engine_free(engine);
}
END_TEST

static WendEngine *engine_in_folder(WendFileAccess files)
{
    ck_assert_int_eq(mkdir("music", 0700) | mkdir("elsewhere", 0700), 0);
    file_write("music/song.yaml", SONG("First"));
    file_write("music/other.yaml", SONG("Second"));
    file_write("music/tuned.yaml", "{scale: C ../elsewhere/t.scl, tracks: {low: {steps: 0}}}");
    file_write("elsewhere/song.yaml", SONG("Third"));
    file_write("elsewhere/other.yaml", SONG("Fourth"));
    file_write("elsewhere/t.scl", "fifths\n2\n3/2\n2/1\n");
    return engine_of("music/song.yaml", files, NULL);
}

START_TEST(clients_keep_to_the_folder_and_the_game_does_not)
{
    static const char *const commands[] = {
        "scale C ../elsewhere/t.scl",
        "load tuned.yaml",
        "load ../elsewhere/song.yaml",
        "9:1 load ../elsewhere/song.yaml",
        "9:1 mute low\nfile song.yaml\n| {soundfont: ../elsewhere/t.scl}\n9:1 reload",
    };
    WendEngine *engine = engine_in_folder(WEND_FILES_ANY);
    WendService *service = attach(engine, &any_ports);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_contains(request(service, "POST /command", commands[i]), "in the song's folder");
    }
    const int client = connect_to(wend_service_osc_url(service), SOCK_DGRAM);
    SEND_OSC(client, "/wend/load/tuned.yaml/2/bar");
    char answer[1024] = "";
    ck_assert_int_gt(recv(client, answer, sizeof answer - 1, 0), 0);
    ck_assert_str_eq(answer, "/wend/error");
    close(client);

    WendPlayer *player = play(engine);
    assert_contains(request(service, "POST /command", "load other.yaml now"), "200 OK");
    for (size_t i = 0; i < 3; i++) { // in the song that a client loaded
        assert_contains(request(service, "POST /command", commands[i]), "in the song's folder");
        ck_assert_int_eq(wend_engine_send(engine, commands[i], NULL), WEND_OK);
    }
    assert_contains(request(service, "POST /command", "load other.yaml now"), "200 OK");
    assert_contains(request(service, "POST /command", "load ../music/song.yaml"), "folder");
    wend_service_free(service);
    wend_player_free(player);
    wend_engine_free(engine);
}
END_TEST

START_TEST(clients_name_no_file_if_the_game_may_not)
{
    WendEngine *engine = engine_in_folder(WEND_FILES_NONE);
    WendService *service = attach(engine, &any_ports);
    assert_contains(request(service, "POST /command", "load other.yaml"), "may not name a file");
    wend_service_free(service);
    wend_engine_free(engine);
}
END_TEST

START_TEST(it_survives_each_failed_allocation)
{
    WendEngine *engine = engine_with(NULL);
    WendServiceOptions options = any_ports;
    options.watch = true;
    signal(SIGPIPE, SIG_IGN);
    int refusals = 0;
    for (long failing = 1; failing == 1 || allocations >= failing - 1; failing++) {
        allocations = 0;
        failing_allocation = failing;
        WendService *service = NULL;
        is_exempt = false;
        const WendStatus status = wend_service_new(engine, &options, &service, NULL);
        is_exempt = true;
        ck_assert(status == WEND_OK || status == WEND_ERROR_MEMORY);
        refusals += status != WEND_OK;
        if (service) {
            refusals += !strstr(request(service, "GET /state", ""), "watch_error");
            const int client = connect_to(wend_service_osc_url(service), SOCK_DGRAM);
            SEND_OSC(client, "/wend/subscribe");
            SEND_OSC(client, "/wend/set/rain/true");
            SEND_OSC(client, "/wend/wrong");
            SEND_OSC(client, "/wend/wrong"); // since one answer may be lost
            await_osc(client, "/wend/error");
            wend_engine_advance(engine, 1, 0);
            refusals += !strstr(request(service, "GET /nothing", ""), "no such route");
            refusals += !strstr(
                request(service, "POST /render", "{\"steps\": 0, \"format\": \"json\"}"), "C4");
            close(client);
        }
        wend_service_free(service);
    }
    failing_allocation = 0;
    ck_assert_int_gt(refusals, 10);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("attach");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_set_timeout(tests, 30);
    tcase_add_test(tests, the_game_and_the_clients_each_get_every_event);
    tcase_add_test(tests, it_attaches_to_and_detaches_from_a_player);
    tcase_add_test(tests, observers_come_and_go_while_the_clock_races);
    tcase_add_test(tests, an_observer_that_stalls_costs_the_game_nothing);
    tcase_add_loop_test(tests, no_osc_command_waits_for_a_load_or_a_reload, 0, 3);
    tcase_add_test(tests, its_guards_hold_in_a_game);
    tcase_add_test(tests, clients_keep_to_the_folder_and_the_game_does_not);
    tcase_add_test(tests, clients_name_no_file_if_the_game_may_not);
    tcase_add_test(tests, it_survives_each_failed_allocation);
    Suite *suite = suite_create("attach");
    suite_add_tcase(suite, tests);
    return suite;
}
