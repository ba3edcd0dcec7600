// Ends a performance: at its length, at the end of its form, or by `end` or `stop`.
#ifndef WEND_PERFORM_ENDING_H
#define WEND_PERFORM_ENDING_H

#include "perform/performer.h"

// The tick at which it is likely to end, or NEVER.
Tick wend_performer_expected_end(const Performer *performer);

// Ends the performance if it has reached its length.
void wend_ending_check_length(Performer *performer);

// Keeps a length in bars true through changes of meter.
void wend_ending_recount_length(Performer *performer);

// Moves the fallback on while a form goes forward. Call it after each decision.
void wend_ending_put_off_fallback(Performer *performer);

// The length that the engine's options give, or NEVER.
Tick wend_ending_given_length(const Ending *ending);

// Carries out `end`: its sync point, its fade and its cue.
void wend_ending_step(Performer *performer);

// A form that does not loop ends as `end now` would.
void wend_ending_follow_form(Performer *performer);

// For a song that is loaded after `end`. It lasts until the next ending of a script, if any.
void wend_ending_cancel(Performer *performer);

// Ends the performance for good.
void wend_ending_finish(Performer *performer, bool ring_out, const char *text);

// When it next has something to do, on the performance's clock; or NEVER.
Tick wend_ending_due(const Performer *performer);

// When the song that is playing will stop, as far as is known, in its own time; or NEVER.
Tick wend_ending_expected_stop(const Performer *performer);

// Drops a command that comes after the end.
void wend_ending_leave_out(const Performer *performer, const Command *command, bool warns);

#endif
