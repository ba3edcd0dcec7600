#include "perform/keyboard.h"

#include "perform/track_pitch.h"

#include <string.h>

// Of a key that is released as soon as it is pressed.
#define SHORTEST_NOTE (BEAT / 64)

enum {
    SUSTAIN_PEDAL = 64,
    PEDAL_DOWN = 64,
};

void wend_keyboard_init(Keyboard *keyboard, DeckContext *context, TrackState *tracks)
{
    *keyboard = (Keyboard){context, tracks, .chords = {context, .due = NEVER}};
}

static TrackState *tracks_end(const Keyboard *keyboard)
{
    return keyboard->tracks + keyboard->context->song->first_cue;
}

static bool plays_on(const Keyboard *keyboard, const TrackState *track)
{
    const TrackState *armed = keyboard->recorder.track;
    return (armed ? track == armed : track->spec->thru != THRU_OFF) && !track->silenced &&
           !keyboard->context->clock.paused;
}

static void end_notes(Keyboard *keyboard, int32_t key, Tick shortest)
{
    for (TrackState *track = keyboard->tracks; track < tracks_end(keyboard); track++) {
        if (track->thru_notes[key]) {
            wend_active_notes_cut(&track->active, keyboard->context, track->thru_notes[key],
                                  shortest);
            track->thru_notes[key] = 0;
        }
    }
}

static void damp(Keyboard *keyboard, int32_t key, Micros age)
{
    KeyState *state = &keyboard->keys[key];
    if (state->sounds && !state->down && !keyboard->pedal) {
        state->sounds = false;
        end_notes(keyboard, key, SHORTEST_NOTE);
        wend_recorder_release(&keyboard->recorder, key, age);
    }
}

static void release(Keyboard *keyboard, int32_t key, Micros age)
{
    keyboard->keys[key].down = false;
    wend_key_chords_release(&keyboard->chords, key);
    damp(keyboard, key, age);
}

static void press(Keyboard *keyboard, int32_t key, uint8_t velocity, Micros age)
{
    end_notes(keyboard, key, 0);
    if (!keyboard->recorder.track) {
        wend_key_chords_press(&keyboard->chords, key);
    }
    if (!keyboard->context->clock.paused) {
        keyboard->keys[key] = (KeyState){velocity, true, true};
        keyboard->has_notes_to_start = true;
        wend_recorder_press(&keyboard->recorder, key, velocity, age);
    }
}

void wend_keyboard_key(Keyboard *keyboard, const Command *command)
{
    if (command->target == EVERY_KEY) {
        keyboard->pedal = false;
        memset(keyboard->chords.down, 0, sizeof keyboard->chords.down);
        for (int32_t key = 0; key < KEY_COUNT; key++) {
            release(keyboard, key, command->age);
        }
    } else if (command->number > 0) {
        press(keyboard, command->target, (uint8_t)command->number, command->age);
    } else {
        release(keyboard, command->target, command->age);
    }
}

// The pedal lengthens notes instead of being passed on, so no synth can be left with it down.
void wend_keyboard_control(Keyboard *keyboard, const Command *command)
{
    const Controller controller = command->control.controller;
    if (controller.kind == WEND_CONTROL_CC && controller.number == SUSTAIN_PEDAL) {
        keyboard->pedal = command->control.value >= PEDAL_DOWN;
        for (int32_t key = 0; key < KEY_COUNT; key++) {
            damp(keyboard, key, 0);
        }
        return;
    }
    for (TrackState *track = keyboard->tracks; track < tracks_end(keyboard); track++) {
        if (plays_on(keyboard, track)) {
            wend_controllers_pass(&track->controllers, controller, command->control.value);
        } else {
            wend_controllers_end_passed(&track->controllers);
        }
    }
}

void wend_keyboard_silence(Keyboard *keyboard)
{
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        end_notes(keyboard, key, 0);
        keyboard->keys[key].velocity = 0;
    }
    for (TrackState *track = keyboard->tracks; track < tracks_end(keyboard); track++) {
        wend_controllers_end_passed(&track->controllers);
    }
}

void wend_keyboard_inherit(Keyboard *keyboard, Keyboard *old)
{
    memcpy(keyboard->keys, old->keys, sizeof old->keys);
    keyboard->has_notes_to_start = old->has_notes_to_start;
    keyboard->pedal = old->pedal;
    keyboard->chords = old->chords;
    keyboard->chords.context = keyboard->context;
    if (wend_key_chords_in_force(&old->chords)) {
        wend_key_chords_set(&keyboard->chords, old->chords.chord);
    }
    wend_keyboard_silence(old);
    old->has_notes_to_start = false;
    old->chords.due = NEVER;
}

static void start_note(TrackState *track, int32_t key, const KeyState *state)
{
    DeckContext *context = track->context;
    WendEvent event = wend_context_event(context, WEND_EVENT_NOTE, track->index);
    event.note = wend_track_thru_note(track, key);
    event.note.velocity = state->velocity;
    wend_track_gain_of_note(&track->gain, context->clock.now + SHORTEST_NOTE, &event.note);
    wend_active_notes_start(&track->active, context, &event,
                            state->sounds ? NEVER : context->clock.now + SHORTEST_NOTE, false);
    track->thru_notes[key] = state->sounds ? event.note.id : 0;
}

void wend_keyboard_play(Keyboard *keyboard)
{
    for (int32_t key = 0; keyboard->has_notes_to_start && key < KEY_COUNT; key++) {
        KeyState *state = &keyboard->keys[key];
        for (TrackState *track = keyboard->tracks; state->velocity && track < tracks_end(keyboard);
             track++) {
            if (plays_on(keyboard, track) && track->front->live) {
                start_note(track, key, state);
            }
        }
        state->velocity = 0;
    }
    keyboard->has_notes_to_start = false;
}

Tick wend_keyboard_due(const Keyboard *keyboard)
{
    const Tick recorder = wend_recorder_due(&keyboard->recorder);
    return MIN(recorder, keyboard->chords.due);
}
