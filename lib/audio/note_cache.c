// A note's length is not known when it starts. So its playback begins with a recording of the note
// held down, and at its note-off goes on with a recording of the release after just that long.
#include "audio/note_cache.h"

#include "audio/font_data.h"
#include "audio/note_recording.h"
#include "audio/voice_reset.h"
#include "base/macros.h"

#include <stdlib.h>

enum {
    TABLE_SIZE = 4096,
    MAX_NOTES = TABLE_SIZE * 3 / 4,
    MAX_PLAYBACKS = 1024,
    RECORDER_VOICES = 32,
    UNCACHED_PLAYS = 2, // before a note is worth recording
    FIRST_BLOCKS = 128,
    BUDGET_BYTES = 48 << 20,  // past this, a note that needs another recording is left to the synth
    LONGEST_RELEASE = 100000, // blocks
};

typedef struct NoteRelease {
    NoteRecording recording;
    int32_t hold; // the blocks that came before it
    struct NoteRelease *next;
} NoteRelease;

typedef struct CachedNote {
    SynthNote synth_note; // its preset is null in an empty slot of the table
    int times_played;
    bool uncacheable;
    NoteRecording held;
    bool dies; // it falls silent while held, so `held` is complete
    NoteRelease *releases;
} CachedNote;

typedef struct NotePlayback {
    CachedNote *note;
    const NoteRecording *recording;
    RecordingCursor at;
    int channel;
} NotePlayback;

struct NoteCache {
    fluid_synth_t *recorder;
    VoiceReset voice_reset;
    size_t bytes_kept;
    bool failed;
    int note_count;
    int playback_count;
    CachedNote notes[TABLE_SIZE];
    NotePlayback playbacks[MAX_PLAYBACKS];
};

NoteCache *wend_note_cache_new(uint32_t sample_rate, float gain)
{
    NoteCache *cache = calloc(1, sizeof *cache);
    fluid_synth_t *recorder = cache ? wend_fluid_new(1, RECORDER_VOICES, sample_rate) : NULL;
    if (!recorder) {
        free(cache);
        return NULL;
    }
    fluid_synth_set_gain(recorder, gain);
    cache->recorder = recorder;
    if (!wend_voice_reset_init(&cache->voice_reset, recorder, 1, sample_rate)) {
        wend_note_cache_free(cache);
        return NULL;
    }
    return cache;
}

void wend_note_cache_free(NoteCache *cache)
{
    if (!cache) {
        return;
    }
    for (CachedNote *note = cache->notes; note < cache->notes + TABLE_SIZE; note++) {
        wend_note_recording_free(&note->held);
        while (note->releases) {
            NoteRelease *release = note->releases;
            note->releases = release->next;
            wend_note_recording_free(&release->recording);
            free(release);
        }
    }
    wend_fluid_free(cache->recorder);
    wend_voice_reset_free(&cache->voice_reset);
    free(cache);
}

static void start_note(NoteCache *cache, CachedNote *note)
{
    const SynthNote *wanted = &note->synth_note;
    fluid_voice_t *voices[MAX_VOICES + 1];
    fluid_synth_start(cache->recorder, 1, wanted->preset, 0, 0, wanted->key, wanted->velocity);
    wend_synth_note_tune(wanted, cache->recorder, 0, voices);
    note->uncacheable |= cache->bytes_kept > BUDGET_BYTES;
    for (fluid_voice_t **voice = voices; *voice; voice++) {
        // Such notes cut each other off, as hi-hats do.
        note->uncacheable |= fluid_voice_gen_get(*voice, GEN_EXCLUSIVECLASS) != 0;
    }
}

// False, with nothing made, once the note has died away.
static bool make_block(const NoteCache *cache, Block *block)
{
    if (fluid_synth_get_active_voice_count(cache->recorder) == 0) {
        return false;
    }
    *block = (Block){0};
    float *outputs[] = {block->left, block->right};
    fluid_synth_process(cache->recorder, BLOCK_FRAMES, 0, NULL, 2, outputs);
    return true;
}

static void skip_blocks(const NoteCache *cache, int32_t count)
{
    Block block;
    while (count > 0 && make_block(cache, &block)) {
        count--;
    }
}

// Adds to `recording` until it has `most` blocks or the note has died away.
static void record(NoteCache *cache, NoteRecording *recording, int32_t most)
{
    const size_t before = wend_note_recording_trim(recording);
    for (Block block; recording->block_count < most && make_block(cache, &block);) {
        if (!wend_note_recording_append(recording, &block)) {
            cache->failed = true;
            break;
        }
    }
    cache->bytes_kept += wend_note_recording_trim(recording) - before;
    fluid_synth_all_sounds_off(cache->recorder, 0);
    skip_blocks(cache, 1);
    wend_voice_reset_all(&cache->voice_reset);
}

static void extend_held(NoteCache *cache, CachedNote *note)
{
    const int32_t wanted = MAX(2 * note->held.block_count, FIRST_BLOCKS);
    start_note(cache, note);
    skip_blocks(cache, note->held.block_count);
    record(cache, &note->held, wanted);
    note->dies = note->held.block_count < wanted;
}

// Null if there is no memory.
static const NoteRecording *release_after(NoteCache *cache, CachedNote *note, int32_t hold)
{
    for (const NoteRelease *release = note->releases; release; release = release->next) {
        if (release->hold == hold) {
            return &release->recording;
        }
    }
    NoteRelease *release = malloc(sizeof *release);
    if (!release) {
        cache->failed = true;
        return NULL;
    }
    *release = (NoteRelease){.hold = hold, .next = note->releases};
    note->releases = release;
    start_note(cache, note);
    skip_blocks(cache, hold);
    fluid_synth_stop(cache->recorder, 1);
    record(cache, &release->recording, LONGEST_RELEASE);
    return &release->recording;
}

static bool same_note(const SynthNote *a, const SynthNote *b)
{
    return a->preset == b->preset && a->key == b->key && a->velocity == b->velocity &&
           a->cents == b->cents;
}

// Null if it is new and the table is full.
static CachedNote *find_note(NoteCache *cache, const SynthNote *wanted)
{
    unsigned slot = (unsigned)(wanted->key * 31 + wanted->velocity * 997 + wanted->cents * 7);
    CachedNote *note = &cache->notes[slot % TABLE_SIZE];
    while (note->synth_note.preset && !same_note(&note->synth_note, wanted)) {
        note = &cache->notes[++slot % TABLE_SIZE];
    }
    if (!note->synth_note.preset) {
        if (cache->note_count == MAX_NOTES) {
            return NULL;
        }
        cache->note_count++;
        note->synth_note = *wanted;
    }
    return note;
}

bool wend_note_cache_start(NoteCache *cache, int channel, const SynthNote *wanted)
{
    CachedNote *note = find_note(cache, wanted);
    if (!note || cache->playback_count == MAX_PLAYBACKS) {
        return false;
    }
    if (note->times_played < UNCACHED_PLAYS) {
        note->times_played++;
        return false;
    }
    const bool recorded = note->held.block_count > 0 || note->dies;
    if (!recorded && cache->bytes_kept <= BUDGET_BYTES) {
        extend_held(cache, note);
    } else if (!recorded) {
        return false;
    }
    if (note->uncacheable) {
        return false;
    }
    cache->playbacks[cache->playback_count++] = (NotePlayback){note, &note->held, {0}, channel};
    return true;
}

void wend_note_cache_release(NoteCache *cache, int channel, int key)
{
    for (NotePlayback *playback = cache->playbacks;
         playback < cache->playbacks + cache->playback_count; playback++) {
        CachedNote *note = playback->note;
        if (playback->channel == channel && note->synth_note.key == key &&
            playback->recording == &note->held) {
            playback->recording = release_after(cache, note, playback->at.block);
            playback->at = (RecordingCursor){0};
        }
    }
}

bool wend_note_cache_is_playing(const NoteCache *cache)
{
    return cache->playback_count > 0;
}

void wend_note_cache_render(NoteCache *cache, Block *channels)
{
    for (int i = 0; i < cache->playback_count;) {
        NotePlayback *playback = &cache->playbacks[i];
        CachedNote *note = playback->note;
        if (playback->recording == &note->held && playback->at.block == note->held.block_count &&
            !note->dies) {
            extend_held(cache, note);
        }
        if (playback->recording && playback->at.block < playback->recording->block_count) {
            wend_note_recording_play(playback->recording, &playback->at,
                                     &channels[playback->channel]);
            i++;
        } else {
            *playback = cache->playbacks[--cache->playback_count];
        }
    }
}

bool wend_note_cache_failed(const NoteCache *cache)
{
    return cache->failed;
}
