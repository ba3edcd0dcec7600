#include "theory/general_midi.h"

#include "base/macros.h"
#include "base/name_index.h"

enum {
    FIRST_INSTRUMENT = 1,
    FIRST_DRUM = 35,
};

static const WendName instruments[] = {
    // Pianos, from 1
    {"acoustic grand piano", "piano, grand piano, acoustic grand, acoustic piano"},
    {"bright acoustic piano", "bright piano"},
    {"electric grand piano", "electric grand"},
    {"honky-tonk piano", "honky-tonk"},
    {"electric piano 1", "electric piano, rhodes, epiano"},
    {"electric piano 2", "fm piano"},
    {"harpsichord", ""},
    {"clavinet", "clavi, clav"},
    // Tuned percussion, from 9
    {"celesta", ""},
    {"glockenspiel", ""},
    {"music box", ""},
    {"vibraphone", "vibes"},
    {"marimba", ""},
    {"xylophone", ""},
    {"tubular bells", "bells, chimes"},
    {"dulcimer", ""},
    // Organs, from 17
    {"drawbar organ", "organ, hammond"},
    {"percussive organ", ""},
    {"rock organ", ""},
    {"church organ", "pipe organ"},
    {"reed organ", ""},
    {"accordion", ""},
    {"harmonica", ""},
    {"tango accordion", "bandoneon"},
    // Guitars, from 25
    {"acoustic guitar (nylon)", "nylon guitar, guitar, acoustic guitar"},
    {"acoustic guitar (steel)", "steel guitar"},
    {"electric guitar (jazz)", "jazz guitar"},
    {"electric guitar (clean)", "clean guitar, electric guitar"},
    {"electric guitar (muted)", "muted guitar"},
    {"overdriven guitar", "overdrive guitar"},
    {"distortion guitar", "distorted guitar"},
    {"guitar harmonics", ""},
    // Basses, from 33
    {"acoustic bass", "upright bass"},
    {"electric bass (finger)", "finger bass, fingered bass, bass, electric bass"},
    {"electric bass (pick)", "pick bass, picked bass"},
    {"fretless bass", ""},
    {"slap bass 1", "slap bass"},
    {"slap bass 2", ""},
    {"synth bass 1", "synth bass"},
    {"synth bass 2", ""},
    // Strings, from 41
    {"violin", ""},
    {"viola", ""},
    {"cello", ""},
    {"contrabass", "double bass"},
    {"tremolo strings", ""},
    {"pizzicato strings", "pizzicato"},
    {"orchestral harp", "harp"},
    {"timpani", ""},
    // Ensembles, from 49
    {"string ensemble 1", "strings, string ensemble"},
    {"string ensemble 2", "slow strings"},
    {"synth strings 1", "synth strings"},
    {"synth strings 2", ""},
    {"choir aahs", "choir"},
    {"voice oohs", "voice"},
    {"synth voice", "synth choir"},
    {"orchestra hit", ""},
    // Brass, from 57
    {"trumpet", ""},
    {"trombone", ""},
    {"tuba", ""},
    {"muted trumpet", ""},
    {"french horn", "horn"},
    {"brass section", "brass"},
    {"synth brass 1", "synth brass"},
    {"synth brass 2", ""},
    // Reeds, from 65
    {"soprano sax", ""},
    {"alto sax", "sax, saxophone"},
    {"tenor sax", ""},
    {"baritone sax", ""},
    {"oboe", ""},
    {"english horn", "cor anglais"},
    {"bassoon", ""},
    {"clarinet", ""},
    // Pipes, from 73
    {"piccolo", ""},
    {"flute", ""},
    {"recorder", ""},
    {"pan flute", "pan pipes"},
    {"blown bottle", "bottle"},
    {"shakuhachi", ""},
    {"whistle", ""},
    {"ocarina", ""},
    // Synth leads, from 81
    {"lead 1 (square)", "square, square lead, lead 1"},
    {"lead 2 (sawtooth)", "sawtooth, saw, saw lead, sawtooth lead, lead 2"},
    {"lead 3 (calliope)", "calliope, calliope lead, lead 3"},
    {"lead 4 (chiff)", "chiff, chiff lead, lead 4"},
    {"lead 5 (charang)", "charang, charang lead, lead 5"},
    {"lead 6 (voice)", "voice lead, lead 6"},
    {"lead 7 (fifths)", "fifths, fifths lead, lead 7"},
    {"lead 8 (bass + lead)", "bass lead, lead 8"},
    // Synth pads, from 89
    {"pad 1 (new age)", "new age pad, new age, pad 1"},
    {"pad 2 (warm)", "warm pad, pad, pad 2"},
    {"pad 3 (polysynth)", "polysynth, polysynth pad, pad 3"},
    {"pad 4 (choir)", "choir pad, pad 4"},
    {"pad 5 (bowed)", "bowed pad, pad 5"},
    {"pad 6 (metallic)", "metallic pad, pad 6"},
    {"pad 7 (halo)", "halo pad, halo, pad 7"},
    {"pad 8 (sweep)", "sweep pad, sweep, pad 8"},
    // Synth effects, from 97
    {"fx 1 (rain)", "rain, fx 1"},
    {"fx 2 (soundtrack)", "soundtrack, fx 2"},
    {"fx 3 (crystal)", "crystal, fx 3"},
    {"fx 4 (atmosphere)", "atmosphere, fx 4"},
    {"fx 5 (brightness)", "brightness, fx 5"},
    {"fx 6 (goblins)", "goblins, fx 6"},
    {"fx 7 (echoes)", "echoes, fx 7"},
    {"fx 8 (sci-fi)", "sci-fi, fx 8"},
    // Folk instruments, from 105
    {"sitar", ""},
    {"banjo", ""},
    {"shamisen", ""},
    {"koto", ""},
    {"kalimba", ""},
    {"bagpipe", "bagpipes"},
    {"fiddle", ""},
    {"shanai", "shehnai"},
    // Percussion, from 113
    {"tinkle bell", ""},
    {"agogo", ""},
    {"steel drums", "steel drum, steel pan"},
    {"woodblock", ""},
    {"taiko drum", "taiko"},
    {"melodic tom", ""},
    {"synth drum", ""},
    {"reverse cymbal", ""},
    // Sound effects, from 121
    {"guitar fret noise", "fret noise"},
    {"breath noise", ""},
    {"seashore", ""},
    {"bird tweet", "bird"},
    {"telephone ring", "telephone"},
    {"helicopter", ""},
    {"applause", ""},
    {"gunshot", ""},
};
_Static_assert(COUNT_OF(instruments) == 128, "one for each program");

static const WendName drums[] = {
    {"acoustic bass drum", "kick 2, bass drum 2"},
    {"bass drum 1", "kick, bass drum, kick drum, bd"},
    {"side stick", "rim, rimshot"},
    {"acoustic snare", "snare, snare drum, sd"},
    {"hand clap", "clap"},
    {"electric snare", "snare 2"},
    {"low floor tom", "floor tom"},
    {"closed hi-hat", "hi-hat, hat, closed hat, hh"},
    {"high floor tom", ""},
    {"pedal hi-hat", "pedal hat"},
    {"low tom", ""},
    {"open hi-hat", "open hat, oh"},
    {"low-mid tom", "mid tom, tom"},
    {"hi-mid tom", "high-mid tom"},
    {"crash cymbal 1", "crash, crash cymbal, crash 1"},
    {"high tom", "hi tom"},
    {"ride cymbal 1", "ride, ride cymbal, ride 1"},
    {"chinese cymbal", "china"},
    {"ride bell", ""},
    {"tambourine", ""},
    {"splash cymbal", "splash"},
    {"cowbell", ""},
    {"crash cymbal 2", "crash 2"},
    {"vibraslap", ""},
    {"ride cymbal 2", "ride 2"},
    {"hi bongo", "high bongo, bongo"},
    {"low bongo", ""},
    {"mute hi conga", "mute conga, mute high conga"},
    {"open hi conga", "conga, hi conga, high conga, open high conga"},
    {"low conga", ""},
    {"high timbale", "timbale"},
    {"low timbale", ""},
    {"high agogo", "agogo"},
    {"low agogo", ""},
    {"cabasa", ""},
    {"maracas", "shaker"},
    {"short whistle", "whistle"},
    {"long whistle", ""},
    {"short guiro", "guiro"},
    {"long guiro", ""},
    {"claves", "clave"},
    {"hi wood block", "wood block, high wood block"},
    {"low wood block", ""},
    {"mute cuica", ""},
    {"open cuica", "cuica"},
    {"mute triangle", ""},
    {"open triangle", "triangle"},
};
_Static_assert(COUNT_OF(drums) == 47, "keys 35 to 81");

const WendName *wend_instrument_name(int32_t instrument)
{
    const size_t index = (size_t)instrument - FIRST_INSTRUMENT;
    return index < COUNT_OF(instruments) ? &instruments[index] : NULL;
}

const WendName *wend_drum_name(int32_t key)
{
    const size_t index = (size_t)key - FIRST_DRUM;
    return index < COUNT_OF(drums) ? &drums[index] : NULL;
}

int32_t wend_instrument_find(Nearest *name)
{
    const int32_t index = wend_name_lookup(instruments, COUNT_OF(instruments), name);
    return index == NOT_FOUND ? NOT_FOUND : FIRST_INSTRUMENT + index;
}

int32_t wend_drum_find(Nearest *name)
{
    const int32_t index = wend_name_lookup(drums, COUNT_OF(drums), name);
    return index == NOT_FOUND ? NOT_FOUND : FIRST_DRUM + index;
}

int32_t wend_controller_default(int32_t number)
{
    // Volume, balance, pan, expression and reverb.
    static const uint8_t defaults[128] = {[7] = 100, [8] = 64, [10] = 64, [11] = 127, [91] = 40};
    const bool is_sound_controller = number >= 70 && number <= 79; // for which 64 is no change
    return is_sound_controller ? 64 : defaults[number];
}
