#include "track_meters.h"

#include <math.h>

#define DECAY_SECONDS 0.25
#define SUSTAIN 0.4

enum {
    METER_WIDTH = 5
};

void track_meters_update(TrackMeters *meters, const WendEvent *event)
{
    if (event->track < 0 || event->track >= WEND_MAX_TRACKS) {
        return;
    }
    TrackMeter *meter = &meters->tracks[event->track];
    switch (event->type) {
    case WEND_EVENT_NOTE:
        // The last notes of a track that is fading out do not bring it back.
        meter->playing |= meter->strength == 0;
        meter->strength = fmax(event->note.mean_gain * sqrt(event->note.velocity / 127.0), 0.01);
        meter->struck_at = event->seconds;
        meter->notes++;
        break;
    case WEND_EVENT_NOTE_OFF:
        meter->notes--;
        break;
    case WEND_EVENT_LAYER:
        meter->playing = event->layer.playing;
        break;
    case WEND_EVENT_CLIP:
        meter->playing = event->text;
        break;
    default:
        break;
    }
}

static void draw_meter(const TrackMeter *meter, const char *name, double seconds, Pane row)
{
    const Pane bar = pane_take_right(&row, METER_WIDTH + 2);
    paint(row, 0, 0, meter->playing ? STYLE_GREEN : STYLE_FAINT, "%s",
          meter->playing ? glyph("●", "*") : glyph("○", "-"));
    paint(row, 2, 0, meter->playing ? STYLE_PLAIN : STYLE_FAINT, "%s", name);

    const double decayed = exp(-fmax(seconds - meter->struck_at, 0) / DECAY_SECONDS);
    const double level = meter->strength * fmax(decayed, meter->notes > 0 ? SUSTAIN : 0);
    paint_run(bar, 1, 0, STYLE_GREEN, glyph("■", "="), (int)(level * METER_WIDTH + 0.7));
}

void track_meters_draw(const TrackMeters *meters, double seconds, Pane pane)
{
    const int count = (int)meters->song->track_count;
    int spare_rows = pane.height;
    for (int i = 0; i < count; i++) {
        spare_rows -= meters->tracks[i].playing;
    }
    for (int i = 0; i < count; i++) {
        if (meters->tracks[i].playing || spare_rows-- > 0) {
            draw_meter(&meters->tracks[i], meters->song->tracks[i]->name, seconds,
                       pane_take_top(&pane, 1));
        }
    }
}
