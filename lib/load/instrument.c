// How a track or cue is heard: its instrument, channel, pan and port.
#include "load/clips.h"

#include "theory/name_lookup.h"

enum {
    CHANNEL_COUNT = 16,
    MAX_LATENCY_MS = 500,
};

// One number, or the two that a synth's manual calls MSB and LSB.
static int32_t load_bank(Loader *loader, Field bank)
{
    Parser *parser = loader->parser;
    if (!bank.value) {
        return -1;
    }
    Text rest = wend_field_items(loader, bank);
    const Text first = wend_text_take_item(&rest);
    wend_text_skip(&rest, SEPARATORS);
    if (wend_text_empty(rest)) {
        return (int32_t)wend_parse_in_range(parser, first, "bank", KEY_BANK);
    }
    const int32_t coarse = wend_parse_integer(parser, first, "a bank's MSB", 0, 127);
    return coarse * 128 + wend_parse_integer(parser, rest, "a bank's LSB", 0, 127);
}

static void load_port(Loader *loader, Field field, bool has_channel, WendTrackInfo *info)
{
    Parser *parser = loader->parser;
    const Field port = wend_field(field, KEY_PORT);
    const Field latency = wend_field(field, KEY_LATENCY);
    info->mpe = wend_field_flag(loader, wend_field(field, KEY_MPE));
    const Duration early = wend_field_duration(loader, latency);
    if (early.amount > 0 && (early.unit != IN_MICROS || early.amount > MAX_LATENCY_MS * 1000)) {
        wend_fail(parser, latency.value->text, "latency is from 0ms to %dms", MAX_LATENCY_MS);
    }
    info->latency = early.amount / SECOND;
    if (!port.value) {
        return;
    }
    info->port = wend_parse_new_name(parser, wend_field_text(loader, port), "port");
    if (!info->has_notes) {
        wend_fail(parser, port.key->text, "a MIDI port takes notes, not audio");
    } else if (!has_channel) {
        wend_fail(parser, port.key->text,
                  "a track with a port must name the channel that its synth listens on, as in "
                  "channel: 1");
    }
}

void wend_load_instrument(Loader *loader, Field field, Track *track)
{
    WendTrackInfo *info = &track->info;
    const bool pitched = info->has_notes && !track->has_drums;
    const WendSongOptions options = pitched ? loader->song->options : (WendSongOptions){0};
    const Field instrument =
        wend_field_or_option(loader, field, KEY_INSTRUMENT, options.instrument);
    const Field channel = wend_field_or_option(loader, field, KEY_CHANNEL, options.channel);
    const Field pan = wend_field(field, KEY_PAN);
    if (instrument.value) {
        const Text name = wend_field_text(loader, instrument);
        const KeySpec *spec = &wend_keys[KEY_INSTRUMENT];
        info->instrument =
            track->has_drums
                ? (int32_t)wend_parse_in_range(
                      loader->parser, name, "a drum track's instrument (its kit)", KEY_INSTRUMENT)
                : wend_parse_sound(loader->parser, name, "instrument", wend_instrument_find,
                                   (int32_t)spec->low, (int32_t)spec->high);
    }
    info->bank = load_bank(loader, wend_field(field, KEY_BANK));
    info->channel = track->has_drums ? DRUM_CHANNEL : 0;
    if (channel.value) {
        info->channel = wend_field_integer(loader, channel);
    }
    info->pan = wend_field_number(loader, pan);
    info->has_pan = pan.value != NULL;
    info->drums = track->has_drums || (info->channel == DRUM_CHANNEL && !instrument.value);
    load_port(loader, field, channel.value != NULL, info);
}

// They take the free ones in order, and then the least crowded. Audio sends no MIDI, so it uses
// none up.
void wend_assign_channels(WendSong *song)
{
    Track *const end = song->tracks + song->track_names.count;
    int users[CHANNEL_COUNT + 1] = {0};
    for (const Track *track = song->tracks; track < end; track++) {
        users[track->info.channel] += track->info.has_notes;
    }
    for (Track *track = song->tracks; track < end; track++) {
        int32_t best = 1;
        for (int32_t channel = 2; channel <= CHANNEL_COUNT; channel++) {
            best = channel != DRUM_CHANNEL && users[channel] < users[best] ? channel : best;
        }
        if (track->info.channel == 0) {
            track->info.channel = best;
            users[best] += track->info.has_notes;
        }
    }
}
