#include "audio/font.h"

#include "base/assets.h"
#include "base/diagnostics.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define BUILTIN "builtin"
#define VARIABLE "WEND_SOUNDFONT"
#define ADVICE "name an SF2 or SF3 file, or 'builtin', which needs no file"

// Every SF2 comes before the first SF3, whose compressed samples take seconds to load.
static const char *const installed_fonts[] = {
    "/usr/share/sounds/sf2/default-GM.sf2", // Debian and Ubuntu
    "/usr/share/sounds/sf2/FluidR3_GM.sf2",    "/usr/share/sounds/sf2/TimGM6mb.sf2",
    "/usr/share/soundfonts/default.sf2", // Fedora and Arch
    "/usr/share/soundfonts/FluidR3_GM.sf2",    "/opt/homebrew/share/soundfonts/default.sf2",
    "/usr/local/share/soundfonts/default.sf2", // Homebrew on Intel, and builds from source
    "/usr/share/sounds/sf3/default-GM.sf3",    "/usr/share/soundfonts/default.sf3",
};

struct WendFont {
    atomic_int holds;
    FontData data;
    void *copy;           // the bytes of a font from memory
    fluid_synth_t *owner; // never plays: it keeps the samples loaded for the synths that do
    fluid_sfont_t *sfont; // the owner's
    atomic_bool lent;     // a synth is playing `sfont`
    const char *advice;
    char name[];
};

static WendFont *new_font(const char *name, const char *advice)
{
    const size_t name_size = strlen(name) + 1;
    WendFont *font = calloc(1, sizeof *font + name_size);
    if (font) {
        atomic_init(&font->holds, 1);
        atomic_init(&font->lent, false);
        font->advice = advice;
        memcpy(font->name, name, name_size);
    }
    return font;
}

static WendStatus refuse(const WendFont *font, WendStatus status, const char *problem,
                         WendDiagnostics *diagnostics)
{
    return wend_report(diagnostics, status, font->name, "%s; %s", problem, font->advice);
}

WendStatus wend_font_report_damage(const WendFont *font, WendDiagnostics *diagnostics)
{
    const int error = atomic_load(&font->data.error);
    if (error) {
        return wend_report(diagnostics, WEND_ERROR_FILE, font->name,
                           "cannot read the SoundFont: %s", wend_stream_error_text(error));
    }
    return refuse(font, WEND_ERROR_INPUT, "this SoundFont is damaged or has no instruments",
                  diagnostics);
}

static WendStatus open_file(WendFont *font, WendAssets *assets, WendDiagnostics *diagnostics)
{
    const int error = wend_assets_open(assets, font->name, false, &font->data.file);
    if (error) {
        return wend_report(diagnostics, WEND_ERROR_FILE, font->name,
                           "cannot open the SoundFont: %s; %s", wend_stream_error_text(error),
                           font->advice);
    }
    if (font->data.file.kind != FILE_PLAIN) {
        return refuse(font, WEND_ERROR_FILE, "a SoundFont must be a plain file", diagnostics);
    }
    font->data.size = (size_t)font->data.file.stamp.size;
    return WEND_OK;
}

static WendStatus load_samples(WendFont *font, WendDiagnostics *diagnostics)
{
    unsigned char header[12]; // "RIFF", the length of the rest, "sfbk"
    if (!wend_font_data_read(&font->data, 0, header, sizeof header) ||
        memcmp(header, "RIFF", 4) != 0 || memcmp(header + 8, "sfbk", 4) != 0) {
        return atomic_load(&font->data.error)
                   ? wend_font_report_damage(font, diagnostics)
                   : refuse(font, WEND_ERROR_INPUT, "this is not a SoundFont", diagnostics);
    }
    const size_t length = header[4] | header[5] << 8 | header[6] << 16 | (size_t)header[7] << 24;
    if (length > font->data.size - 8) {
        return refuse(font, WEND_ERROR_INPUT, "this SoundFont is cut short", diagnostics);
    }
    font->data.size = length + 8; // FluidSynth would refuse a font with padding after it

    font->owner = wend_fluid_new(1, 1, 44100);
    if (!font->owner) {
        return wend_report_no_memory(diagnostics);
    }
    font->sfont = wend_fluid_load(font->owner, &font->data);
    return font->sfont && !atomic_load(&font->data.error)
               ? WEND_OK
               : wend_font_report_damage(font, diagnostics);
}

// Hands `font` to the caller if it opened and can be played, and releases it otherwise.
static WendStatus finish_loading(WendFont *font, WendStatus opened, WendFont **result,
                                 WendDiagnostics *diagnostics)
{
    const WendStatus status = opened ? opened : load_samples(font, diagnostics);
    if (status) {
        wend_font_release(font);
    } else {
        *result = font;
    }
    return status;
}

static WendStatus load_named(WendAssets *assets, const char *name, const char *advice,
                             WendFont **result, WendDiagnostics *diagnostics)
{
    WendFont *font = new_font(name, advice);
    if (!font) {
        return wend_report_no_memory(diagnostics);
    }
    if (strcmp(name, BUILTIN) == 0) {
        font->data = wend_font_data_builtin();
        return finish_loading(font, WEND_OK, result, diagnostics);
    }
    return finish_loading(font, open_file(font, assets, diagnostics), result, diagnostics);
}

static WendStatus load_default(WendFont **font, WendDiagnostics *diagnostics)
{
    const char *chosen = getenv(VARIABLE);
    if (chosen && *chosen) {
        return load_named(NULL, chosen, "unset " VARIABLE ", or have it " ADVICE, font,
                          diagnostics);
    }
    // Nobody asked for these, so one that is missing or broken is passed over in silence.
    for (size_t i = 0; i < COUNT_OF(installed_fonts); i++) {
        if (load_named(NULL, installed_fonts[i], ADVICE, font, NULL) == WEND_OK) {
            return WEND_OK;
        }
    }
    return load_named(NULL, BUILTIN, ADVICE, font, diagnostics);
}

WendStatus wend_font_load_file(const char *path, WendFont **font, WendDiagnostics *diagnostics)
{
    return wend_font_load_asset(NULL, path, font, diagnostics);
}

WendStatus wend_font_load_asset(WendAssets *assets, const char *path, WendFont **font,
                                WendDiagnostics *diagnostics)
{
    if (!font) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL, "`font` must not be null");
    }
    *font = NULL;
    return path ? load_named(assets, path, ADVICE, font, diagnostics)
                : load_default(font, diagnostics);
}

WendStatus wend_font_load_memory(const void *bytes, size_t length, WendFont **font,
                                 WendDiagnostics *diagnostics)
{
    if (font) {
        *font = NULL;
    }
    if (!font || !bytes) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "`bytes` and `font` must not be null");
    }
    WendFont *loaded = new_font("memory", "pass all of an SF2 or SF3 file, or load 'builtin'");
    void *copy = loaded ? malloc(MAX(length, 1)) : NULL;
    if (!copy) {
        wend_font_release(loaded);
        return wend_report_no_memory(diagnostics);
    }
    loaded->copy = copy;
    loaded->data.bytes = memcpy(copy, bytes, length);
    loaded->data.size = length;
    return finish_loading(loaded, WEND_OK, font, diagnostics);
}

const char *wend_font_name(const WendFont *font)
{
    return font->name;
}

// Adding or removing a font makes FluidSynth look up each channel's program again, and log those
// that it cannot find.
static void unset_programs(fluid_synth_t *fluid)
{
    for (int channel = 0; channel < fluid_synth_count_midi_channels(fluid); channel++) {
        fluid_synth_unset_program(fluid, channel);
    }
}

// Reading a font's tables takes tens of milliseconds, so one synth at a time borrows the owner's.
// Any others read their own, because playing changes counters in them that have no lock.
fluid_sfont_t *wend_font_attach(WendFont *font, fluid_synth_t *fluid)
{
    if (atomic_exchange(&font->lent, true)) {
        return wend_fluid_load(fluid, &font->data);
    }
    unset_programs(fluid);
    fluid_synth_add_sfont(fluid, font->sfont);
    return font->sfont;
}

void wend_font_free_fluid(WendFont *font, fluid_synth_t *fluid, fluid_sfont_t *sfont)
{
    const bool borrowed = sfont == font->sfont;
    if (borrowed) {
        unset_programs(fluid);
        fluid_synth_remove_sfont(fluid, sfont);
    }
    wend_fluid_free(fluid);
    if (borrowed) {
        atomic_store(&font->lent, false); // only now have the voices let go of the samples
    }
}

WendFont *wend_font_hold(WendFont *font)
{
    atomic_fetch_add(&font->holds, 1);
    return font;
}

void wend_font_release(WendFont *font)
{
    if (font && atomic_fetch_sub(&font->holds, 1) == 1) {
        wend_fluid_free(font->owner);
        wend_stream_close(&font->data.file);
        free(font->copy);
        free(font);
    }
}
