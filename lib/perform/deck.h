// One song as it is being performed. While two songs cross, each has a deck.
#ifndef WEND_PERFORM_DECK_H
#define WEND_PERFORM_DECK_H

#include "command/batch.h"
#include "perform/chart.h"
#include "perform/cues.h"
#include "perform/keyboard.h"
#include "perform/params.h"
#include "perform/tempo_scale.h"

// A track's state at the end of the last block, for other threads.
typedef struct TrackReadout {
    _Atomic int32_t clip;
    _Atomic bool muted;
    _Atomic bool soloed;
    _Atomic double volume;
    _Atomic int32_t fading_clip;
    _Atomic bool drew_silence;
    _Atomic bool volume_commanded;
    _Atomic int32_t volume_value; // among the values that conditions read, or NOT_FOUND
    _Atomic Tick next_start;      // in the song's time, or NEVER
} TrackReadout;

// The position in the song at the next tick to be performed, as a save holds it.
typedef struct SavedPosition {
    Tick song_now;
    Micros song_micros;
    Instant in_pauses;
    TempoPast tempos;
} SavedPosition;

typedef struct Deck {
    LoadedSong *loaded;
    Batch *owner; // the batch of `loaded`, held from its `load` until the deck is released
    DeckContext context;
    Params params;
    Conductor conductor;
    TempoScale tempo_scale;
    Cues cues;
    Judge judge;
    Chart chart;
    Walker walker;
    Keyboard keyboard;
    const Command *route_command; // or null
    Batch *route_owner;
    WalkHistory walk_history;
    TrackState *tracks; // the tracks, and then the cues
    TrackState *tracks_end;
    int32_t solo;   // the first track that is soloed, or EVERY_TRACK
    Tick stops_at;  // when it is expected to end or give way to another song, in its own time; or
                    // NEVER
    Tick pulse_due; // in the song's time

    bool jumped;   // it has yet to play since it started or a seek moved it
    bool leaving;  // another song has taken over, and its tracks only play on to fade out
    bool over;     // its tracks have ended, and only cues are left
    bool reloaded; // it has just taken over from an earlier version, so it reports its section
    bool transport_reported;
    bool transport_jumped; // since it was last reported
    SectionChange reported_coming;
    SavedPosition saved_position; // for a save

    _Atomic double *value_readout;
    _Atomic Tick *timer_readout; // for each param, when its timer runs out, or NEVER
    TrackReadout *track_readout;
    atomic_bool armed_readout; // a track waits to record, or is recording
} Deck;

// A deck at the song's start and on standby, allocated in the arena of its batch. Or null.
Deck *wend_deck_new(LoadedSong *loaded, SharedContext *shared);

// Generates the phrases that lead up to `song_now`, in a deck that is to take over about there.
// The time that takes grows with `song_now`, so a control thread does it before the deck is sent.
void wend_deck_catch_up(Deck *deck, Tick song_now);

// Releases every batch that it uses, its own last. It must not be touched after that.
void wend_deck_release(Deck *deck);

// The two steps of a tick that follow its commands. The first chooses sections, clips and cues,
// and ends notes. The second emits gains and controllers, and starts notes.
void wend_deck_arrange(Deck *deck);
void wend_deck_play(Deck *deck);

// When it next has something to decide, on the performance's clock.
Tick wend_deck_due(const Deck *deck);

// Ends all its sound. Notes that are still held when it next plays are struck again.
void wend_deck_interrupt(Deck *deck);

// A pause interrupts all but the tracks that play through it.
void wend_deck_set_paused(Deck *deck, bool paused);

// Stops all its tracks and cues except `spared`, which may be null.
void wend_deck_stop(Deck *deck, const TrackState *spared);

void wend_deck_fade(Deck *deck, double to, Tick length);

// Has its tracks' gains follow a trim. Unless it is leaving, it emits where the trim stands, if
// that `jumps` there, and where it is heading.
void wend_deck_follow_trim(Deck *deck, const Trim *trim, bool jumps);

// Emits the section that is playing, if there is one. `arrived` means that a jump led there.
void wend_deck_emit_section(const Deck *deck, bool arrived);

// Announces the coming section, and cancels any other that was announced.
void wend_deck_emit_upcoming(Deck *deck, const SectionChange *coming);

// Sets the values that conditions read of the song's time and the player.
void wend_deck_read_built_ins(Deck *deck);

// Moves its clock on to `tick`, and ends the notes that are due to end.
void wend_deck_move(Deck *deck, Tick tick);

// Performs the ticks from `from` and before `until`, at which notes only end and start. It reads no
// condition, and does not change when the next decision is due.
void wend_deck_play_notes(Deck *deck, Tick from, Tick until);

// When a note next starts or ends, or a beat, chord or clock event is due, on the performance's
// clock.
Tick wend_deck_notes_due(const Deck *deck);

void wend_deck_clear_solo(Deck *deck);

// Silences the tracks that `mute` and `solo` say.
void wend_deck_update_silences(Deck *deck);

#endif
