// The echo remembers the beat of each block in its line, and reads from where the song was a fixed
// number of beats ago. So a repeat falls on its beat even if the tempo has changed since. Sliding
// the read position would bend the pitch, so it crossfades from one position to the next.
#include "audio/echo.h"

#include "base/macros.h"

#define SLOWEST 4 // times the opening length
#define CROSSFADE_SECONDS 0.01
#define DRIFT_SECONDS 0.001 // that is let pass while the length is changing
#define INAUDIBLE 1e-5F

struct Echo {
    WendEcho settings;
    uint32_t sample_rate;
    float *line;   // interleaved
    double *beats; // at the start of each block of it
    int64_t blocks;
    int64_t block;  // the next to be written, counted from the start
    int64_t source; // the block that holds the beat to be repeated
    double beat;

    double ideal; // the delay that the last block asked for, in frames
    int64_t delay;
    int64_t old_delay; // that it is crossfading from
    int64_t fade_left; // frames
    int64_t quiet;     // blocks since anything audible was written
};

Echo *wend_echo_new(const WendEcho *settings, double tempo, uint32_t sample_rate, Arena *arena)
{
    const double longest = settings->seconds + SLOWEST * settings->beats * 60 / tempo;
    const int64_t blocks = wend_blocks_in(longest, sample_rate) + 3;
    Echo *echo = ARENA_NEW(arena, Echo, 1);
    float *line = ARENA_NEW(arena, float, (size_t)blocks * 2 * BLOCK_FRAMES);
    double *beats = ARENA_NEW(arena, double, (size_t)blocks);
    if (!echo || !line || !beats) {
        return NULL;
    }
    *echo = (Echo){*settings, sample_rate, line, beats, blocks, .quiet = blocks};
    return echo;
}

static double beat_of(const Echo *echo, int64_t block)
{
    return echo->beats[block % echo->blocks];
}

// Records the present block's beat, and returns the frames since the one to be repeated.
static double track_beats(Echo *echo, double beats_per_frame)
{
    const double wanted = echo->beat - echo->settings.beats;
    echo->beats[echo->block % echo->blocks] = echo->beat;
    echo->beat += beats_per_frame * BLOCK_FRAMES;
    echo->source = MAX(echo->source, echo->block - echo->blocks + 1);
    while (echo->source + 1 < echo->block && beat_of(echo, echo->source + 1) <= wanted) {
        echo->source++;
    }
    const double start = beat_of(echo, echo->source);
    const double end = echo->source < echo->block ? beat_of(echo, echo->source + 1) : echo->beat;
    return ((double)(echo->block - echo->source) - (wanted - start) / (end - start)) * BLOCK_FRAMES;
}

static void choose_delay(Echo *echo, double frames, bool is_silent)
{
    const double ideal = CLAMP(frames, 1, (double)(echo->blocks - 1) * BLOCK_FRAMES);
    const double allowed = fabs(ideal - echo->ideal) < 0.01 ? 1 : DRIFT_SECONDS * echo->sample_rate;
    echo->ideal = ideal;
    if (is_silent) {
        echo->delay = llround(ideal);
        echo->fade_left = 0;
    } else if (echo->fade_left == 0 && fabs(ideal - (double)echo->delay) >= allowed) {
        echo->old_delay = echo->delay;
        echo->delay = llround(ideal);
        echo->fade_left = llround(CROSSFADE_SECONDS * echo->sample_rate);
    }
}

static float read_line(const Echo *echo, int64_t at, int64_t delay, int channel)
{
    return echo
        ->line[2 * (at >= delay ? at - delay : at - delay + echo->blocks * BLOCK_FRAMES) + channel];
}

// Returns the peak of what it wrote to the line.
static float run_line(Echo *echo, const Block *input, Block *repeats)
{
    const float fade_frames = (float)llround(CROSSFADE_SECONDS * echo->sample_rate);
    float peak = 0;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const int64_t at = echo->block % echo->blocks * BLOCK_FRAMES + i;
        const float old_share = (float)echo->fade_left / fade_frames;
        echo->fade_left -= echo->fade_left > 0;
        for (int channel = 0; channel < 2; channel++) {
            float delayed = read_line(echo, at, echo->delay, channel);
            if (old_share > 0) {
                delayed += (read_line(echo, at, echo->old_delay, channel) - delayed) * old_share;
            }
            const float fed = (channel ? input->right : input->left)[i] +
                              delayed * (float)echo->settings.feedback;
            // Far below hearing it becomes 0, before it can become a slow, denormal number.
            echo->line[2 * at + channel] = fabsf(fed) < INAUDIBLE * INAUDIBLE ? 0 : fed;
            (channel ? repeats->right : repeats->left)[i] = delayed * (float)echo->settings.level;
            peak = MAX(peak, fabsf(fed));
        }
    }
    return peak;
}

bool wend_echo_process(Echo *echo, const Block *input, double beats_per_frame, Block *repeats)
{
    static const Block silence;
    const bool is_silent = echo->quiet >= echo->blocks;
    choose_delay(echo,
                 echo->settings.beats > 0 ? track_beats(echo, beats_per_frame)
                                          : echo->settings.seconds * echo->sample_rate,
                 is_silent);
    if (input || !is_silent) {
        const float peak = run_line(echo, input ? input : &silence, repeats);
        echo->quiet = peak < INAUDIBLE ? echo->quiet + 1 : 0;
    }
    echo->block++;
    return input || (!is_silent && (echo->quiet - 1) * BLOCK_FRAMES <= echo->delay);
}
