// One song as it is being performed. While two songs cross, each has a deck.
#ifndef WEND_PERFORM_DECK_H
#define WEND_PERFORM_DECK_H

#include "command/schedule.h"
#include "perform/chart.h"
#include "perform/cues.h"
#include "perform/params.h"
#include "perform/tempo_scale.h"

// How a track stood at the end of the last block, for other threads.
typedef struct TrackReadout {
    _Atomic int32_t clip;
    _Atomic bool muted;
    _Atomic double volume;
} TrackReadout;

// Where a song stands at a tick that has yet to be performed.
typedef struct SavedPosition {
    Tick song_now;
    Micros song_micros;
    TempoPast tempos;
} SavedPosition;

typedef struct Deck {
    LoadedSong *loaded;
    Batch *owner; // of that loading, from when the deck waits its turn until it is done
    DeckContext context;
    Params params;
    Conductor conductor;
    TempoScale tempo_scale;
    Cues cues;
    Judge judge;
    Chart chart;
    Walker walker;
    const Command *route_command; // or null
    Batch *route_owner;
    WalkHistory walk_history;
    TrackState *tracks; // the tracks, and then the cues
    TrackState *tracks_end;
    int32_t solo;
    Tick pulse_due; // in the song's time

    bool jumped;  // it has yet to play since it started or was put somewhere
    bool leaving; // another song has taken over, and its tracks only play on to fade out
    bool over;    // its tracks have ended, and only cues are left
    bool transport_reported;
    bool transport_jumped; // since it was last told of
    SectionChange reported_coming;
    SavedPosition saved_position; // for a save

    _Atomic double *value_readout;
    TrackReadout *track_readout;
} Deck;

// A deck for the loading's song, at its start and muffled, in the arena of its batch. Or null.
Deck *wend_deck_new(LoadedSong *loaded, SharedContext *shared);

// Lets go of every batch that it uses, its own last. It must not be touched after that.
void wend_deck_release(Deck *deck);

// What is left of an instant once its commands are in. All notes that end do so in the first half.
void wend_deck_arrange(Deck *deck);
void wend_deck_play(Deck *deck);

// When it next has something to decide, on the performance's clock.
Tick wend_deck_due(const Deck *deck);

// The song's next time at which a condition that reads `seconds` may change, or NEVER.
Micros wend_deck_next_threshold(const Deck *deck);

// Ends all its sound. Whatever is under way when it next plays is struck again.
void wend_deck_interrupt(Deck *deck);

// Ends all its parts for good, but for `spared`, which may be null.
void wend_deck_stop(Deck *deck, const TrackState *spared);

void wend_deck_fade(Deck *deck, double to, Tick length);

// Tells of the section that is playing, if there is one. It may have `arrived` there by a jump.
void wend_deck_emit_section(const Deck *deck, bool arrived);

// Tells of a section that is on its way, in place of any that was.
void wend_deck_emit_upcoming(Deck *deck, const SectionChange *coming);

// Shares its params and tracks with other threads.
void wend_deck_publish(Deck *deck);

// Sets the values that conditions read of the song's time and the player.
void wend_deck_read_built_ins(Deck *deck);

// deck_notes.c

// Moves its clock on to `tick`, and ends the notes that are due to end.
void wend_deck_move(Deck *deck, Tick tick);

void wend_deck_emit_pulses(Deck *deck);
void wend_deck_play_walked_slots(Deck *deck);

// The whole of an instant at which there is nothing to decide.
void wend_deck_play_notes(Deck *deck, Tick tick);

// When a note next starts or ends, or a pulse passes, on the performance's clock.
Tick wend_deck_notes_due(const Deck *deck);

// deck_player.c

// Moves the walker over a slot that belongs at the straight time `start`.
void wend_deck_walk(Deck *deck, Tick start);

// Grades a tap on a lane, or with NO_LANE on the grid.
void wend_deck_tap(Deck *deck, int32_t lane, Micros age);

// Makes the automatic taps and moves that are due.
void wend_deck_step_gameplay(Deck *deck);

// When those are next needed, on the performance's clock.
Tick wend_deck_gameplay_due(const Deck *deck);

// deck_jump.c

// Puts the song at `destination` as if it had played up to there with the params as they are.
void wend_deck_seek(Deck *deck, Moment destination);

// Takes over from the song before. With `keeps_place` that was an earlier version of this one.
void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place);

// Takes over from the song before, with the state that a save has given it.
void wend_deck_resume(Deck *deck, const Deck *old);

// apply.c

// Carries out a command, other than those of the transport, that has been read for its song.
void wend_deck_apply(Deck *deck, const Command *command, Batch *batch, Micros age);

// Silences the tracks that `mute` and `solo` say.
void wend_deck_update_silences(Deck *deck);

#endif
