#include "sf2.h"

#include <math.h>
#include <string.h>

// Sizes in bytes.
enum {
    NAME_SIZE = 20,
    POINT_SIZE = 2,
    ZONE_SIZE = 4,
    GENERATOR_SIZE = 4,
    MODULATOR_SIZE = 10,
    INSTRUMENT_SIZE = 22,
    SAMPLE_HEADER_SIZE = 46,
};

enum {
    POINTS_BETWEEN_SAMPLES = 46,
    MONO_SAMPLE = 1,
};

static void put_name(Bytes *bytes, const char *name)
{
    const size_t length = strlen(name);
    if (length >= NAME_SIZE) {
        fail(name, "a name has at most 19 characters");
    }
    put_bytes(bytes, name, length);
    put_zeros(bytes, NAME_SIZE - length);
}

int sf2_add_sample(Sf2 *font, const Sample *sample)
{
    const size_t start = font->points.size / POINT_SIZE;
    for (size_t i = 0; i < sample->signal.length; i++) {
        put_u16(&font->points, (uint32_t)lround(sample->signal.points[i] * INT16_MAX));
    }
    put_zeros(&font->points, (size_t)POINTS_BETWEEN_SAMPLES * POINT_SIZE);

    Bytes *headers = &font->sample_headers;
    put_name(headers, sample->name);
    put_u32(headers, start);
    put_u32(headers, start + sample->signal.length);
    put_u32(headers, start + sample->loop_start);
    put_u32(headers, start + sample->loop_end);
    put_u32(headers, (uint32_t)sample->signal.rate);
    put_u8(headers, sample->root_key);
    put_zeros(headers, 3); // no pitch correction, no linked sample
    put_u16(headers, MONO_SAMPLE);
    return (int)(headers->size / SAMPLE_HEADER_SIZE) - 1;
}

int sf2_begin_instrument(Sf2 *font, const char *name)
{
    Level *level = &font->instruments;
    put_name(&level->headers, name);
    put_u16(&level->headers, level->zones.size / ZONE_SIZE);
    return (int)(level->headers.size / INSTRUMENT_SIZE) - 1;
}

void sf2_begin_preset(Sf2 *font, const char *name, int bank, int program)
{
    Level *level = &font->presets;
    put_name(&level->headers, name);
    put_u16(&level->headers, program);
    put_u16(&level->headers, bank);
    put_u16(&level->headers, level->zones.size / ZONE_SIZE);
    put_zeros(&level->headers, 12); // reserved
}

static void put_zone(Level *level)
{
    put_u16(&level->zones, level->generators.size / GENERATOR_SIZE);
    put_u16(&level->zones, level->modulators.size / MODULATOR_SIZE);
}

void sf2_begin_zone(Level *level, int low_key, int high_key)
{
    put_zone(level);
    sf2_set(level, GEN_KEYS, high_key << 8 | low_key);
}

void sf2_set(Level *level, Generator generator, int amount)
{
    put_u16(&level->generators, generator);
    put_u16(&level->generators, amount);
}

void sf2_set_gain(Level *level, double db)
{
    if (db > 0) {
        fail("a level is too high", "a SoundFont can only attenuate");
    }
    // The unit is a tenth of a dB, but FluidSynth, like the first sound cards, applies 0.4 of it.
    sf2_set(level, GEN_ATTENUATION, (int)lround(-10 * db / 0.4));
}

int sf2_timecents(double seconds)
{
    return (int)lround(1200 * log2(seconds));
}

double sf2_fall_time(double seconds)
{
    return seconds * 96 / 60;
}

void sf2_modulate(Level *level, Source source, Generator generator, int amount)
{
    put_u16(&level->modulators, source);
    put_u16(&level->modulators, generator);
    put_u16(&level->modulators, amount);
    put_zeros(&level->modulators, 4); // no second source, no transform
}

static void put_chunk(Bytes *bytes, const char *id, const void *data, size_t size)
{
    put_bytes(bytes, id, 4);
    put_u32(bytes, size);
    put_bytes(bytes, data, size);
}

static void move_chunk(Bytes *bytes, const char *id, Bytes *content)
{
    put_chunk(bytes, id, content->data, content->size);
    free_bytes(content);
}

static Bytes begin_list(const char *type)
{
    Bytes list = {0};
    put_bytes(&list, type, 4);
    return list;
}

// Every table ends with a spare record, which marks where the last real one stops.
static void move_level(Bytes *bytes, Level *level, const char *const ids[4])
{
    put_zone(level);
    put_zeros(&level->modulators, MODULATOR_SIZE);
    put_zeros(&level->generators, GENERATOR_SIZE);
    move_chunk(bytes, ids[0], &level->headers);
    move_chunk(bytes, ids[1], &level->zones);
    move_chunk(bytes, ids[2], &level->modulators);
    move_chunk(bytes, ids[3], &level->generators);
}

Bytes sf2_finish(Sf2 *font)
{
    // Text chunks must have an even size, terminator included.
    Bytes info = begin_list("INFO");
    put_chunk(&info, "ifil", "\2\0\1\0", 4);
    put_chunk(&info, "isng", "EMU8000", 8);
    put_chunk(&info, "INAM", "Wend built-in", 14);

    Bytes sound = begin_list("sdta");
    move_chunk(&sound, "smpl", &font->points);

    Bytes tables = begin_list("pdta");
    sf2_begin_preset(font, "EOP", 0, 0);
    move_level(&tables, &font->presets, (const char *[]){"phdr", "pbag", "pmod", "pgen"});
    sf2_begin_instrument(font, "EOI");
    move_level(&tables, &font->instruments, (const char *[]){"inst", "ibag", "imod", "igen"});
    put_name(&font->sample_headers, "EOS");
    put_zeros(&font->sample_headers, SAMPLE_HEADER_SIZE - NAME_SIZE);
    move_chunk(&tables, "shdr", &font->sample_headers);

    Bytes form = begin_list("sfbk");
    move_chunk(&form, "LIST", &info);
    move_chunk(&form, "LIST", &sound);
    move_chunk(&form, "LIST", &tables);
    Bytes file = {0};
    move_chunk(&file, "RIFF", &form);
    return file;
}
