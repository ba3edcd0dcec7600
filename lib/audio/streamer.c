#include "audio/streamer.h"

#include "platform/clock.h"
#include "platform/thread.h"

#include <wend/event.h>

#include <stdatomic.h>
#include <stdlib.h>

// The audio thread may not signal, so the cursors are looked at this often.
#define POLL_SECONDS 0.004

enum {
    NO_PAGE = -1,
    STREAM_CURSORS = WEND_MAX_PASSES,
    PAGES_AHEAD = PAGES_A_SECOND,
    // A cursor may step back a page, so more are kept than are asked for.
    KEPT_BEHIND = 2,
    KEPT_AHEAD = PAGES_AHEAD + 1,
    STREAM_PAGES = STREAM_CURSORS * (KEPT_BEHIND + 1 + KEPT_AHEAD) + 1,
    // A cursor lapses when the others have moved this often without it. So those of a stream that
    // has stopped stay where they are, ready for it to go on.
    CURSOR_LIFE = 1024,
};

// The filler withdraws `number` and then checks `readers`. The audio thread adds to `readers` and
// then checks `number`. So at least one of them sees the other, and leaves the page alone.
typedef struct StreamPage {
    _Atomic int64_t number;
    atomic_int readers;
    bool unreadable;
    float *data; // allocated when it is first filled
} StreamPage;

typedef struct StreamCursor {
    _Atomic int64_t page;
    _Atomic int64_t moved_at; // a value of `moves`
    SampleDecoder *decoder;   // the filler's; or null
} StreamCursor;

struct SampleStream {
    Streamer *streamer;
    Sample *sample; // held
    int users;      // under the streamer's lock, as is the next
    SampleStream *next;
    _Atomic int64_t moves;
    StreamCursor cursors[STREAM_CURSORS];
    StreamPage pages[STREAM_PAGES];

    // The audio thread's.
    StreamGap last_miss;
    StreamGap gap;
    int half; // of `copies` that was last used
    float copies[];
};

struct Streamer {
    WendStreamMode mode;
    Mutex filling; // held by the one thread that decodes
    Mutex lock;    // over the rest, and never held for a read
    ConditionVariable changed;
    SampleStream *streams;
    Thread thread;
    bool stopping;
    char failure[512]; // the audio thread's
};

static int64_t page_samples(const Sample *sample)
{
    return wend_sample_page_frames(sample) * sample->channels;
}

static const float *head_page(const Sample *sample, int64_t number)
{
    for (const SampleHead *head = sample->heads; head < sample->heads + SAMPLE_HEADS; head++) {
        if (head->data && number >= head->first_page && number < head->first_page + HEAD_PAGES) {
            return head->data + (number - head->first_page) * page_samples(sample);
        }
    }
    return NULL;
}

static StreamPage *find_page(SampleStream *stream, int64_t number)
{
    for (StreamPage *page = stream->pages; page < stream->pages + STREAM_PAGES; page++) {
        if (atomic_load(&page->number) == number) {
            return page;
        }
    }
    return NULL;
}

// NO_PAGE if it has lapsed.
static int64_t cursor_page(const SampleStream *stream, const StreamCursor *cursor)
{
    const bool lapsed = atomic_load(&stream->moves) - atomic_load(&cursor->moved_at) > CURSOR_LIFE;
    return lapsed ? NO_PAGE : atomic_load(&cursor->page);
}

static bool is_kept(const SampleStream *stream, int64_t number)
{
    bool kept = false;
    for (int i = 0; i < STREAM_CURSORS && number != NO_PAGE && !kept; i++) {
        const int64_t at = cursor_page(stream, &stream->cursors[i]);
        kept = at != NO_PAGE && number >= at - KEPT_BEHIND && number <= at + KEPT_AHEAD;
    }
    return kept;
}

// The first that is free, so that few are ever allocated.
static StreamPage *withdraw_page(SampleStream *stream)
{
    for (StreamPage *page = stream->pages; page < stream->pages + STREAM_PAGES; page++) {
        if (!is_kept(stream, atomic_load(&page->number))) {
            atomic_store(&page->number, NO_PAGE);
            if (atomic_load(&page->readers) == 0) {
                return page;
            }
        }
    }
    return NULL;
}

static void close_decoder(StreamCursor *cursor)
{
    wend_sample_decoder_close(cursor->decoder);
    cursor->decoder = NULL;
}

// Returns null, or else why the page is unreadable. It is tried again when it is next wanted.
static const char *fill_page(SampleStream *stream, StreamCursor *cursor, int64_t number)
{
    const Sample *sample = stream->sample;
    StreamPage *page = withdraw_page(stream);
    if (!page) {
        return NULL; // the cursors moved during the search
    }
    page->data = page->data ? page->data : malloc((size_t)page_samples(sample) * sizeof(float));
    const char *problem = page->data ? NULL : AUDIO_NO_MEMORY;
    if (!problem && !cursor->decoder) {
        problem = wend_sample_decoder_open(&sample->file, &sample->region, sample->rate,
                                           &cursor->decoder);
    }
    const int64_t first = number * wend_sample_page_frames(sample);
    const int64_t count = MIN(wend_sample_page_frames(sample), sample->frames - first);
    problem =
        problem ? problem : wend_sample_decoder_read(cursor->decoder, first, count, page->data);
    if (problem) {
        close_decoder(cursor);
    }
    page->unreadable = problem != NULL;
    atomic_store(&page->number, number);
    return problem;
}

// A page that is wanted and missing.
typedef struct PageRequest {
    SampleStream *stream; // null if there is none
    StreamCursor *cursor;
    int64_t number;
    int64_t distance; // from its cursor
} PageRequest;

static void find_nearer_request(SampleStream *stream, PageRequest *request)
{
    const Sample *sample = stream->sample;
    const int64_t last = (sample->frames - 1) / wend_sample_page_frames(sample);
    for (StreamCursor *cursor = stream->cursors; cursor < stream->cursors + STREAM_CURSORS;
         cursor++) {
        const int64_t at = cursor_page(stream, cursor);
        if (at == NO_PAGE) {
            close_decoder(cursor);
        }
        for (int64_t i = 0; at != NO_PAGE && i < request->distance && at + i <= last; i++) {
            if (!head_page(sample, at + i) && !find_page(stream, at + i)) {
                *request = (PageRequest){stream, cursor, at + i, i};
            }
        }
    }
}

// The caller closes its stream.
static PageRequest take_request(Streamer *streamer)
{
    PageRequest request = {.distance = PAGES_AHEAD + 1};
    wend_mutex_lock(&streamer->lock);
    for (SampleStream *stream = streamer->streams; stream; stream = stream->next) {
        find_nearer_request(stream, &request);
    }
    if (request.stream) {
        request.stream->users++;
    }
    wend_mutex_unlock(&streamer->lock);
    return request;
}

void wend_streamer_fill(Streamer *streamer)
{
    if (streamer->mode == WEND_STREAMS_IN_RENDER) {
        return;
    }
    wend_mutex_lock(&streamer->filling);
    for (PageRequest request; (request = take_request(streamer)).stream;) {
        fill_page(request.stream, request.cursor, request.number);
        wend_streamer_close(streamer, request.stream);
    }
    wend_mutex_unlock(&streamer->filling);
}

static void run_thread(void *user)
{
    Streamer *streamer = user;
    wend_mutex_lock(&streamer->lock);
    while (!streamer->stopping) {
        if (!streamer->streams) {
            wend_condvar_wait(&streamer->changed, &streamer->lock);
            continue;
        }
        wend_mutex_unlock(&streamer->lock);
        wend_streamer_fill(streamer);
        wend_sleep(POLL_SECONDS);
        wend_mutex_lock(&streamer->lock);
    }
    wend_mutex_unlock(&streamer->lock);
}

Streamer *wend_streamer_new(WendStreamMode mode)
{
    Streamer *streamer = calloc(1, sizeof *streamer);
    if (streamer) {
        streamer->mode = mode;
        wend_mutex_init(&streamer->filling);
        wend_mutex_init(&streamer->lock);
        wend_condvar_init(&streamer->changed);
    }
    return streamer;
}

void wend_streamer_free(Streamer *streamer)
{
    if (!streamer) {
        return;
    }
    wend_mutex_lock(&streamer->lock);
    streamer->stopping = true;
    wend_condvar_broadcast(&streamer->changed);
    wend_mutex_unlock(&streamer->lock);
    wend_thread_join(&streamer->thread);
    wend_condvar_destroy(&streamer->changed);
    wend_mutex_destroy(&streamer->lock);
    wend_mutex_destroy(&streamer->filling);
    free(streamer);
}

// With the lock held.
static SampleStream *add_stream(Streamer *streamer, Sample *sample)
{
    const size_t copies = (size_t)(page_samples(sample) + sample->channels) * sizeof(float);
    SampleStream *stream = calloc(1, sizeof *stream + copies);
    if (!stream) {
        return NULL;
    }
    stream->streamer = streamer;
    stream->sample = wend_sample_hold(sample);
    for (int i = 0; i < STREAM_CURSORS; i++) {
        atomic_init(&stream->cursors[i].page, NO_PAGE);
    }
    for (int i = 0; i < STREAM_PAGES; i++) {
        atomic_init(&stream->pages[i].number, NO_PAGE);
    }
    stream->next = streamer->streams;
    streamer->streams = stream;
    wend_condvar_broadcast(&streamer->changed);
    return stream;
}

WendStatus wend_streamer_open(Streamer *streamer, Sample *sample, SampleStream **result,
                              WendDiagnostics *diagnostics)
{
    wend_mutex_lock(&streamer->lock);
    const bool can_fill = streamer->mode != WEND_STREAMS_ON_THREAD || streamer->thread.started ||
                          wend_thread_start(&streamer->thread, run_thread, streamer);
    SampleStream *stream = streamer->streams;
    while (stream && stream->sample != sample) {
        stream = stream->next;
    }
    *result = stream = !stream && can_fill ? add_stream(streamer, sample) : stream;
    if (stream) {
        stream->users++;
    }
    wend_mutex_unlock(&streamer->lock);
    if (!can_fill) {
        return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, sample->path,
                           "no thread can be started to read this stream; choose another mode with "
                           "`streams` in WendEngineOptions");
    }
    return stream ? WEND_OK : wend_report_no_memory(diagnostics);
}

void wend_streamer_close(Streamer *streamer, SampleStream *stream)
{
    wend_mutex_lock(&streamer->lock);
    const bool unused = --stream->users == 0;
    if (unused) {
        SampleStream **link = &streamer->streams;
        while (*link != stream) {
            link = &(*link)->next;
        }
        *link = stream->next;
    }
    wend_mutex_unlock(&streamer->lock);
    if (!unused) {
        return;
    }
    for (int i = 0; i < STREAM_CURSORS; i++) {
        close_decoder(&stream->cursors[i]);
    }
    for (int i = 0; i < STREAM_PAGES; i++) {
        free(stream->pages[i].data);
    }
    wend_sample_release(stream->sample);
    free(stream);
}

WendStatus wend_streamer_report(const Streamer *streamer, WendDiagnostics *diagnostics)
{
    return *streamer->failure
               ? wend_report(diagnostics, WEND_ERROR_INPUT, NULL, "%s", streamer->failure)
               : WEND_OK;
}

// The rest runs on the audio thread.

// Moves the cursor that is next to the page, or else the one that has stood still for longest.
static StreamCursor *move_cursor(SampleStream *stream, int64_t number)
{
    StreamCursor *chosen = stream->cursors;
    for (StreamCursor *cursor = chosen; cursor < stream->cursors + STREAM_CURSORS; cursor++) {
        const int64_t at = atomic_load(&cursor->page);
        if (at != NO_PAGE && llabs(at - number) <= 1) {
            chosen = cursor;
            break;
        }
        chosen = atomic_load(&cursor->moved_at) < atomic_load(&chosen->moved_at) ? cursor : chosen;
    }
    atomic_store(&chosen->page, number);
    atomic_store(&chosen->moved_at, atomic_fetch_add(&stream->moves, 1) + 1);
    return chosen;
}

void wend_sample_stream_expect(SampleStream *stream, int64_t frame)
{
    const Sample *sample = stream->sample;
    move_cursor(stream, CLAMP(frame, 0, sample->frames - 1) / wend_sample_page_frames(sample));
}

static StreamPage *fill_page_now(SampleStream *stream, int64_t number)
{
    for (int i = 0; i < STREAM_CURSORS; i++) {
        if (cursor_page(stream, &stream->cursors[i]) == NO_PAGE) {
            close_decoder(&stream->cursors[i]);
        }
    }
    const char *problem = fill_page(stream, move_cursor(stream, number), number);
    char *failure = stream->streamer->failure;
    if (problem && !*failure) {
        snprintf(failure, sizeof stream->streamer->failure, "cannot play '%.300s': %s",
                 stream->sample->path, problem);
    }
    return find_page(stream, number);
}

// `count` samples at `offset` in one page.
static bool copy_from_page(SampleStream *stream, int64_t number, int64_t offset, int64_t count,
                           float *to)
{
    const float *head = head_page(stream->sample, number);
    if (head) {
        memcpy(to, head + offset, (size_t)count * sizeof *to);
        return true;
    }
    StreamPage *page = find_page(stream, number);
    if (!page && stream->streamer->mode == WEND_STREAMS_IN_RENDER) {
        page = fill_page_now(stream, number);
    }
    StreamGap miss = GAP_LATE;
    if (page) {
        atomic_fetch_add(&page->readers, 1);
        if (atomic_load(&page->number) == number) {
            miss = page->unreadable ? GAP_UNREADABLE : GAP_NONE;
        }
        if (miss == GAP_NONE) {
            memcpy(to, page->data + offset, (size_t)count * sizeof *to);
        }
        atomic_fetch_sub(&page->readers, 1);
    }
    stream->last_miss = miss == GAP_NONE ? stream->last_miss : miss;
    return miss == GAP_NONE;
}

const float *wend_sample_stream_frames(SampleStream *stream, int64_t first, int64_t count)
{
    const Sample *sample = stream->sample;
    const int64_t size = page_samples(sample);
    stream->half = !stream->half;
    float *copy = stream->copies + stream->half * (size / 2);
    const int64_t start = first * sample->channels;
    const int64_t total = count * sample->channels;
    const int64_t before_turn = MIN(total, size - start % size);
    const bool whole =
        copy_from_page(stream, start / size, start % size, before_turn, copy) &&
        (before_turn == total ||
         copy_from_page(stream, start / size + 1, 0, total - before_turn, copy + before_turn));
    return whole ? copy : NULL;
}

void wend_sample_stream_note_gap(SampleStream *stream)
{
    stream->gap = stream->last_miss;
}

StreamGap wend_sample_stream_take_gap(SampleStream *stream)
{
    const StreamGap gap = stream->gap;
    stream->gap = GAP_NONE;
    return gap;
}
