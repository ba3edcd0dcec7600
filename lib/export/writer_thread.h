// Runs a MIDI file's writer on a thread of its own, while the performer works out the next notes.
#ifndef WEND_EXPORT_WRITER_THREAD_H
#define WEND_EXPORT_WRITER_THREAD_H

#include "base/event_writer.h"

// Takes over `inner`, which gets the same events in the same order, but late: it must follow no
// pointer in those of notes, gains and controllers. A short file starts no thread.
// Null if `inner` is, or if there is no memory.
EventWriter *wend_writer_thread_new(EventWriter *inner);

#endif
