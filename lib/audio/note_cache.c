// Nobody knows a note's length as it starts. So a copy first plays a take of the note held down,
// and at its off goes on with a take of the release that follows just that many blocks.
#include "audio/note_cache.h"

#include "audio/font_data.h"
#include "audio/voice_reset.h"
#include "base/macros.h"

#include <stdlib.h>

enum {
    TABLE_SIZE = 4096,
    MAX_NOTES = TABLE_SIZE * 3 / 4,
    MAX_COPIES = 1024,
    RECORDER_VOICES = 32,
    PLAIN_STRIKES = 2, // before a note is worth recording
    FIRST_BLOCKS = 128,
    // Past this, a note that needs another take is left to the synth from then on.
    BUDGET_BLOCKS = (48 << 20) / sizeof(Block),
};

typedef struct Take {
    Block *blocks;
    int32_t count;
    int32_t hold; // for a release, the blocks that came before it
    struct Take *next;
} Take;

typedef struct Note {
    SynthNote strike; // its preset is null in an empty place of the table
    int strikes;
    bool plain;
    Take held;
    bool dies; // `held` is all of it
    Take *releases;
} Note;

typedef struct Copy {
    Note *note;
    const Take *take;
    int32_t at;
    int channel;
} Copy;

struct NoteCache {
    fluid_synth_t *recorder;
    VoiceReset washer;
    int64_t blocks_kept;
    bool failed;
    int note_count;
    int copy_count;
    Note notes[TABLE_SIZE];
    Copy copies[MAX_COPIES];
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
    if (!wend_voice_reset_init(&cache->washer, recorder, 1, sample_rate)) {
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
    for (Note *note = cache->notes; note < cache->notes + TABLE_SIZE; note++) {
        free(note->held.blocks);
        while (note->releases) {
            Take *take = note->releases;
            note->releases = take->next;
            free(take->blocks);
            free(take);
        }
    }
    wend_fluid_free(cache->recorder);
    wend_voice_reset_free(&cache->washer);
    free(cache);
}

static void strike(NoteCache *cache, Note *note)
{
    const SynthNote *wanted = &note->strike;
    fluid_voice_t *voices[MAX_VOICES + 1];
    fluid_synth_start(cache->recorder, 1, wanted->preset, 0, 0, wanted->key, wanted->velocity);
    wend_synth_note_tune(wanted, cache->recorder, 0, voices);
    note->plain |= cache->blocks_kept > BUDGET_BLOCKS;
    for (fluid_voice_t **voice = voices; *voice; voice++) {
        // Such notes cut each other off, as hi-hats do.
        note->plain |= fluid_voice_gen_get(*voice, GEN_EXCLUSIVECLASS) != 0;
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

// Adds to `take` until it has `most` blocks or the note has died away.
static void record(NoteCache *cache, Take *take, int32_t most)
{
    int32_t room = take->count;
    for (Block block; take->count < most && make_block(cache, &block);) {
        if (take->count == room) {
            room = MIN(MAX(2 * room, FIRST_BLOCKS), most);
            Block *blocks = realloc(take->blocks, (size_t)room * sizeof *blocks);
            if (!blocks) {
                cache->failed = true;
                break;
            }
            take->blocks = blocks;
        }
        take->blocks[take->count++] = block;
        cache->blocks_kept++;
    }
    fluid_synth_all_sounds_off(cache->recorder, 0);
    skip_blocks(cache, 1);
    wend_voice_reset_all(&cache->washer);
}

static void hold_longer(NoteCache *cache, Note *note)
{
    const int32_t wanted = MAX(2 * note->held.count, FIRST_BLOCKS);
    strike(cache, note);
    skip_blocks(cache, note->held.count);
    record(cache, &note->held, wanted);
    note->dies = note->held.count < wanted;
}

// Null if there is no memory.
static const Take *release_after(NoteCache *cache, Note *note, int32_t hold)
{
    for (const Take *take = note->releases; take; take = take->next) {
        if (take->hold == hold) {
            return take;
        }
    }
    Take *take = malloc(sizeof *take);
    if (!take) {
        cache->failed = true;
        return NULL;
    }
    *take = (Take){.hold = hold, .next = note->releases};
    note->releases = take;
    strike(cache, note);
    skip_blocks(cache, hold);
    fluid_synth_stop(cache->recorder, 1);
    record(cache, take, BUDGET_BLOCKS);
    return take;
}

static bool same_strike(const SynthNote *a, const SynthNote *b)
{
    return a->preset == b->preset && a->key == b->key && a->velocity == b->velocity &&
           a->cents == b->cents;
}

// Null if it is new and the table is full.
static Note *find_note(NoteCache *cache, const SynthNote *wanted)
{
    unsigned place = (unsigned)(wanted->key * 31 + wanted->velocity * 997 + wanted->cents * 7);
    Note *note = &cache->notes[place % TABLE_SIZE];
    while (note->strike.preset && !same_strike(&note->strike, wanted)) {
        note = &cache->notes[++place % TABLE_SIZE];
    }
    if (!note->strike.preset) {
        if (cache->note_count == MAX_NOTES) {
            return NULL;
        }
        cache->note_count++;
        note->strike = *wanted;
    }
    return note;
}

bool wend_note_cache_start(NoteCache *cache, int channel, const SynthNote *wanted)
{
    Note *note = find_note(cache, wanted);
    if (!note || cache->copy_count == MAX_COPIES) {
        return false;
    }
    if (note->strikes < PLAIN_STRIKES) {
        note->strikes++;
        return false;
    }
    const bool recorded = note->held.count > 0 || note->dies;
    if (!recorded && cache->blocks_kept <= BUDGET_BLOCKS) {
        hold_longer(cache, note);
    } else if (!recorded) {
        return false;
    }
    if (note->plain) {
        return false;
    }
    cache->copies[cache->copy_count++] = (Copy){note, &note->held, 0, channel};
    return true;
}

void wend_note_cache_release(NoteCache *cache, int channel, int key)
{
    for (Copy *copy = cache->copies; copy < cache->copies + cache->copy_count; copy++) {
        Note *note = copy->note;
        if (copy->channel == channel && note->strike.key == key && copy->take == &note->held) {
            copy->take = release_after(cache, note, copy->at);
            copy->at = 0;
        }
    }
}

bool wend_note_cache_is_playing(const NoteCache *cache)
{
    return cache->copy_count > 0;
}

// The processor cannot follow so many takes at once by itself.
static void prefetch(const Block *block)
{
#ifdef __GNUC__
    for (size_t offset = 0; offset < sizeof *block; offset += 64) {
        __builtin_prefetch((const char *)block + offset);
    }
#else
    (void)block;
#endif
}

void wend_note_cache_render(NoteCache *cache, Block *channels)
{
    for (int i = 0; i < cache->copy_count;) {
        Copy *copy = &cache->copies[i];
        Note *note = copy->note;
        if (copy->take == &note->held && copy->at == note->held.count && !note->dies) {
            hold_longer(cache, note);
        }
        if (copy->take && copy->at < copy->take->count) {
            wend_block_add(&channels[copy->channel], &copy->take->blocks[copy->at++]);
            prefetch(&copy->take->blocks[MIN(copy->at, copy->take->count - 1)]);
            i++;
        } else {
            *copy = cache->copies[--cache->copy_count];
        }
    }
}

bool wend_note_cache_failed(const NoteCache *cache)
{
    return cache->failed;
}
