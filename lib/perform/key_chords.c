#include "perform/key_chords.h"

#include "perform/harmony.h"

#include <string.h>

// Keys that follow each other this closely are one chord, which is read this long after the last.
#define SETTLING ((Micros)35000)

// The keys of the chord before may stay down this long into the next without being part of it.
#define LONGEST_OVERLAP ((Micros)200000)

static KeyedChord read_keys(const KeyChords *chords)
{
    const WendScale *scale = chords->context->scale;
    KeyedChord chord = {.sharps = wend_scale_signature(scale).sharps};
    bool seen[SEMITONES] = {false};
    for (int32_t key = 0; key < KEY_COUNT && chord.count < WEND_MAX_CHORD_TONES; key++) {
        if ((chords->down[key] || chords->fresh[key]) && !seen[key % SEMITONES]) {
            seen[key % SEMITONES] = true;
            chord.keys[chord.count++] = key;
        }
    }
    const int32_t height = (int32_t)wend_floor_mod(chord.keys[0] - scale->root.key, SEMITONES);
    chord.step = wend_nearest_step(scale, height) % scale->length;
    return chord;
}

// Three fresh keys are a chord already, so a note on the grid need not wait for them to settle.
static void read_soon(KeyChords *chords)
{
    const DeckContext *context = chords->context;
    const Clock *clock = &context->clock;
    int32_t fresh = 0;
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        fresh += chords->fresh[key];
    }
    chords->due = clock->now + wend_clock_ticks(clock, (Duration){IN_MICROS, SETTLING});
    if (fresh >= 3 && !clock->paused) {
        const Tick point = wend_grid_next(&context->grid, BEAT / 4, clock->song_now);
        chords->due = MIN(chords->due, point + wend_clock_offset(clock));
    }
}

void wend_key_chords_press(KeyChords *chords, int32_t key)
{
    const Micros now = chords->context->clock.micros;
    if (now - chords->latest > 2 * SETTLING) {
        memset(chords->fresh, 0, sizeof chords->fresh);
    }
    chords->latest = now;
    chords->down[key] = chords->fresh[key] = true;
    read_soon(chords);
}

void wend_key_chords_release(KeyChords *chords, int32_t key)
{
    if (chords->down[key] && !chords->fresh[key] &&
        chords->context->clock.micros - chords->latest <= LONGEST_OVERLAP) {
        read_soon(chords);
    }
    chords->down[key] = false;
}

void wend_key_chords_set(KeyChords *chords, KeyedChord chord)
{
    char name[WEND_CHORD_NAME_SIZE];
    chords->chord = chord;
    if (!wend_chord_symbol_of_keys(chord.keys, (size_t)chord.count, chord.sharps, name) ||
        !wend_chord_symbol_read(&chords->symbol, name, strlen(name))) {
        chords->symbol = (ChordSymbol){.notation = CHORD_ON_STEP, .step = chord.step};
    }
    chords->command =
        (Command){.verb = VERB_CHORD, .original = &chords->command, .chord = &chords->symbol};
    wend_harmony_command(chords->context, &chords->command);
}

void wend_key_chords_step(KeyChords *chords)
{
    DeckContext *context = chords->context;
    if (chords->due <= context->clock.now) {
        chords->due = NEVER;
        if (context->chords->from_keys) {
            wend_key_chords_set(chords, read_keys(chords));
        }
    }
    if (wend_key_chords_in_force(chords) && !context->chords->from_keys) {
        wend_harmony_command(context, &(Command){.verb = VERB_CHORD});
    }
}
