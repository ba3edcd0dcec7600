// Reporting how much of a song's audio has been decoded.
#ifndef WEND_AUDIO_PROGRESS_H
#define WEND_AUDIO_PROGRESS_H

#include <wend/common.h>

// Amounts are seconds of audio. Those that are stretched count twice.
typedef struct DecodeProgress {
    WendProgressFunc report; // or null
    void *user;
    double done;
    double total;
    bool cancelled;
} DecodeProgress;

// Returns whether to go on.
static inline bool wend_progress_add(DecodeProgress *progress, double seconds)
{
    progress->done += seconds;
    const double share = progress->done < progress->total ? progress->done / progress->total : 1;
    progress->cancelled =
        progress->cancelled ||
        (progress->report && !progress->report(progress->user, progress->done, share));
    return !progress->cancelled;
}

#endif
