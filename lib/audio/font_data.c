#include "audio/font_data.h"

#include "base/macros.h"

#include <wend/font.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The build makes it, from soundfonts/.
const unsigned char *wend_builtin_font(size_t *size);

// FluidSynth hands a loader nothing but a file name, so the name carries the FontData's address.
// It also shares samples between fonts of one name. No real file can be under /dev/null.
#define NAME_FORMAT "/dev/null/wend-%p"

typedef struct FontReader {
    FontData *data;
    size_t offset;
    // FluidSynth reads its tables a field at a time, which would be a system call each.
    unsigned char buffered[4096];
    size_t buffered_start;
    size_t buffered_end;
} FontReader;

FontData wend_font_data_builtin(void)
{
    size_t size = 0;
    const unsigned char *bytes = wend_builtin_font(&size);
    return (FontData){.bytes = bytes, .size = size};
}

bool wend_font_data_read(FontData *data, size_t offset, void *buffer, size_t count)
{
    if (offset > data->size || count > data->size - offset) {
        return false;
    }
    if (data->bytes) {
        memcpy(buffer, data->bytes + offset, count);
        return true;
    }
    size_t got = count;
    const int error = data->file.read(&data->file, (int64_t)offset, buffer, &got);
    if (error) {
        atomic_store(&data->error, error);
    }
    return !error && got == count;
}

static void *reader_open(const char *name)
{
    void *data = NULL;
    FontReader *reader = sscanf(name, NAME_FORMAT, &data) == 1 ? calloc(1, sizeof *reader) : NULL;
    if (reader) {
        reader->data = data;
    }
    return reader;
}

static bool read_buffered(FontReader *reader, void *buffer, size_t count)
{
    const size_t offset = reader->offset;
    if (offset < reader->buffered_start || offset + count > reader->buffered_end) {
        const size_t length = CLAMP(reader->data->size - offset, count, sizeof reader->buffered);
        reader->buffered_start = reader->buffered_end = offset;
        if (!wend_font_data_read(reader->data, offset, reader->buffered, length)) {
            return false;
        }
        reader->buffered_end += length;
    }
    memcpy(buffer, reader->buffered + (offset - reader->buffered_start), count);
    return true;
}

static int reader_read(void *buffer, fluid_long_long_t count, void *handle)
{
    FontReader *reader = handle;
    const size_t size = (size_t)count;
    const bool whole = size < sizeof reader->buffered
                           ? read_buffered(reader, buffer, size)
                           : wend_font_data_read(reader->data, reader->offset, buffer, size);
    reader->offset += whole ? size : 0;
    return whole ? FLUID_OK : FLUID_FAILED;
}

static int reader_seek(void *handle, fluid_long_long_t offset, int origin)
{
    FontReader *reader = handle;
    if (origin != SEEK_SET) {
        offset += (fluid_long_long_t)(origin == SEEK_CUR ? reader->offset : reader->data->size);
    }
    if (offset < 0) {
        return FLUID_FAILED;
    }
    reader->offset = (size_t)offset;
    return FLUID_OK;
}

static fluid_long_long_t reader_tell(void *handle)
{
    return (fluid_long_long_t)((const FontReader *)handle)->offset;
}

static int reader_close(void *handle)
{
    free(handle);
    return FLUID_OK;
}

// Only the host may ask for this. Replacing a handler loses its data, which cannot be read back.
void wend_silence_fluidsynth(void)
{
    for (int level = FLUID_PANIC; level <= FLUID_DBG; level++) {
        fluid_set_log_function(level, NULL, NULL);
    }
}

static fluid_settings_t *new_settings(int channels, int voices, double sample_rate)
{
    fluid_settings_t *settings = new_fluid_settings();
    if (settings) {
        fluid_settings_setnum(settings, "synth.sample-rate", sample_rate);
        fluid_settings_setint(settings, "synth.polyphony", voices);
        fluid_settings_setint(settings, "synth.midi-channels", (channels + 16) / 16 * 16);
        fluid_settings_setint(settings, "synth.audio-channels", channels);
        fluid_settings_setint(settings, "synth.audio-groups", channels);
        fluid_settings_setint(settings, "synth.threadsafe-api", 0);
        fluid_settings_setint(settings, "synth.lock-memory", 0);
        fluid_settings_setint(settings, "synth.reverb.active", 0);
        fluid_settings_setint(settings, "synth.chorus.active", 0);
    }
    return settings;
}

fluid_synth_t *wend_fluid_new(int channels, int voices, double sample_rate)
{
    fluid_settings_t *settings = new_settings(channels, voices, sample_rate);
    fluid_synth_t *fluid = settings ? new_fluid_synth(settings) : NULL;
    if (!fluid) {
        delete_fluid_settings(settings);
        return NULL;
    }
    fluid_sfloader_t *loader = new_fluid_defsfloader(settings);
    if (!loader) {
        wend_fluid_free(fluid);
        return NULL;
    }
    fluid_sfloader_set_callbacks(loader, reader_open, reader_read, reader_seek, reader_tell,
                                 reader_close);
    fluid_synth_add_sfloader(fluid, loader);
    return fluid;
}

void wend_fluid_free(fluid_synth_t *fluid)
{
    if (fluid) {
        fluid_settings_t *settings = fluid_synth_get_settings(fluid);
        delete_fluid_synth(fluid);
        delete_fluid_settings(settings);
    }
}

fluid_sfont_t *wend_fluid_load(fluid_synth_t *fluid, FontData *data)
{
    char name[64];
    snprintf(name, sizeof name, NAME_FORMAT, (void *)data);
    const int id = fluid_synth_sfload(fluid, name, 0);
    fluid_sfont_t *sfont = id == FLUID_FAILED ? NULL : fluid_synth_get_sfont_by_id(fluid, id);
    if (!sfont) {
        return NULL;
    }
    fluid_sfont_iteration_start(sfont);
    return fluid_sfont_iteration_next(sfont) ? sfont : NULL;
}
