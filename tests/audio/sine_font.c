#include "sine_font.h"

#include <check.h>

#include <math.h>
#include <string.h>

enum {
    PERIOD = 100, // frames of key 69, 440 Hz, at RATE
    RATE = 44000,
    FRAMES = 3 * PERIOD,
    PADDING = 46,
    GEN_RELEASE = 38,
    GEN_INSTRUMENT = 41,
    GEN_COARSE_TUNE = 51,
    GEN_SAMPLE = 53,
    GEN_LOOP = 54,
};

static void put(SineFont *font, long value, int size)
{
    if (font->size + (size_t)size > sizeof font->bytes) {
        ck_abort_msg("too many presets");
    }
    for (int i = 0; i < size; i++) {
        font->bytes[font->size++] = i < 4 ? (unsigned char)((unsigned long)value >> (8 * i)) : 0;
    }
}

static void put_pair(SineFont *font, long first, long second)
{
    put(font, first, 2);
    put(font, second, 2);
}

static void put_text(SineFont *font, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        put(font, i < strlen(text) ? text[i] : 0, 1);
    }
}

static void put_chunk(SineFont *font, const char *id, int size)
{
    put_text(font, id, 4);
    put(font, size, 4);
}

static size_t begin_list(SineFont *font, const char *id, const char *kind)
{
    put_chunk(font, id, 0);
    put_text(font, kind, 4);
    return font->size - 4;
}

static void end_list(SineFont *font, size_t start)
{
    const size_t end = font->size;
    font->size = start - 4;
    put(font, (long)(end - start), 4);
    font->size = end;
}

// Each table ends with a record that only marks where the one before it stops.
static void put_presets(SineFont *font, const SinePreset *presets, int count)
{
    put_chunk(font, "phdr", 38 * (count + 1));
    for (int i = 0; i <= count; i++) {
        put_text(font, "Sine", 20);
        put_pair(font, i < count ? presets[i].program : 0, i < count ? presets[i].bank : 0);
        put(font, i, 2 + 12);
    }
    put_chunk(font, "pbag", 4 * (count + 1));
    for (int i = 0; i <= count; i++) {
        put_pair(font, 3L * i, 0);
    }
    put_chunk(font, "pmod", 10);
    put(font, 0, 10);
    put_chunk(font, "pgen", 4 * (3 * count + 1));
    for (int i = 0; i < count; i++) {
        const double release = presets[i].release_time > 0 ? presets[i].release_time : 0.05;
        put_pair(font, GEN_COARSE_TUNE, presets[i].semitones);
        put_pair(font, GEN_RELEASE, lround(1200 * log2(release)));
        put_pair(font, GEN_INSTRUMENT, 0);
    }
    put(font, 0, 4);
}

static void put_instrument(SineFont *font)
{
    put_chunk(font, "inst", 2 * 22);
    for (int i = 0; i < 2; i++) {
        put_text(font, "Sine", 20);
        put(font, i, 2);
    }
    put_chunk(font, "ibag", 2 * 4);
    put_pair(font, 0, 0);
    put_pair(font, 3, 0);
    put_chunk(font, "imod", 10);
    put(font, 0, 10);
    put_chunk(font, "igen", 4 * 4);
    put_pair(font, GEN_RELEASE, 0);
    put_pair(font, GEN_LOOP, 1);
    put_pair(font, GEN_SAMPLE, 0);
    put(font, 0, 4);

    put_chunk(font, "shdr", 2 * 46);
    put_text(font, "Sine", 20);
    const long fields[] = {0, FRAMES, PERIOD, 2L * PERIOD, RATE, 69}; // the loop is in the middle
    for (int i = 0; i < 6; i++) {
        put(font, fields[i], 4);
    }
    put(font, 1, 2); // mono
    put(font, 0, 46);
}

SineFont sine_font(const SinePreset *presets, int count)
{
    SineFont font = {0};
    const size_t riff = begin_list(&font, "RIFF", "sfbk");

    size_t list = begin_list(&font, "LIST", "INFO");
    put_chunk(&font, "ifil", 4);
    put_pair(&font, 2, 1);
    end_list(&font, list);

    list = begin_list(&font, "LIST", "sdta");
    put_chunk(&font, "smpl", 2 * (FRAMES + PADDING));
    for (int i = 0; i < FRAMES; i++) {
        put(&font, lround(32000 * sin(2 * M_PI * i / PERIOD)), 2);
    }
    put(&font, 0, 2 * PADDING);
    end_list(&font, list);

    list = begin_list(&font, "LIST", "pdta");
    put_presets(&font, presets, count);
    put_instrument(&font);
    end_list(&font, list);

    end_list(&font, riff);
    return font;
}

WendFont *sine_font_load(const SinePreset *presets, int count)
{
    const SineFont sine = sine_font(presets, count);
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_memory(sine.bytes, sine.size, &font, NULL), WEND_OK);
    return font;
}

WendFont *sine_font_plain(void)
{
    return sine_font_load((const SinePreset[]){{.bank = 0}, {.bank = 128}}, 2);
}
