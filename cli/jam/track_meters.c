#include "track_meters.h"

#include <math.h>

#define DECAY_SECONDS 0.25
#define SUSTAIN 0.4

enum {
    METER_WIDTH = 5
};

void track_meters_hear(TrackMeters *band, const WendEvent *event)
{
    if (event->track < 0 || event->track >= WEND_MAX_TRACKS) {
        return;
    }
    Layer *layer = &band->layers[event->track];
    switch (event->type) {
    case WEND_EVENT_NOTE:
        // The last notes of a track that is fading out do not bring it back.
        layer->playing |= layer->strength == 0;
        layer->strength = fmax(event->note.mean_gain * sqrt(event->note.velocity / 127.0), 0.01);
        layer->struck_at = event->seconds;
        layer->notes++;
        break;
    case WEND_EVENT_NOTE_OFF:
        layer->notes--;
        break;
    case WEND_EVENT_LAYER:
        layer->playing = event->layer.playing;
        break;
    case WEND_EVENT_CLIP:
        layer->playing = event->text;
        break;
    default:
        break;
    }
}

static void draw_layer(const Layer *layer, const char *name, double seconds, Pane row)
{
    const Pane meter = pane_take_right(&row, METER_WIDTH + 2);
    paint(row, 0, 0, layer->playing ? INK_GREEN : INK_FAINT, "%s",
          layer->playing ? glyph("●", "*") : glyph("○", "-"));
    paint(row, 2, 0, layer->playing ? INK_PLAIN : INK_FAINT, "%s", name);

    const double decayed = exp(-fmax(seconds - layer->struck_at, 0) / DECAY_SECONDS);
    const double level = layer->strength * fmax(decayed, layer->notes > 0 ? SUSTAIN : 0);
    paint_run(meter, 1, 0, INK_GREEN, glyph("■", "="), (int)(level * METER_WIDTH + 0.7));
}

void track_meters_draw(const TrackMeters *band, double seconds, Pane pane)
{
    const int count = (int)band->song->track_count;
    int spare_rows = pane.height;
    for (int i = 0; i < count; i++) {
        spare_rows -= band->layers[i].playing;
    }
    for (int i = 0; i < count; i++) {
        if (band->layers[i].playing || spare_rows-- > 0) {
            draw_layer(&band->layers[i], band->song->tracks[i]->name, seconds,
                       pane_take_top(&pane, 1));
        }
    }
}
