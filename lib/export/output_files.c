#include "export/output_files.h"

#include "base/diagnostics.h"
#include "midi/encoder.h"
#include "platform/file.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_STEM_NAME = 200, // bytes, which leaves room within the usual 255 for a number and an ending
};

typedef struct MadeFolder {
    const char *path;
    struct MadeFolder *parent;
} MadeFolder;

// Makes the first `length` bytes of `path` a folder. Returns 0 or an errno.
static int make_folder(OutputFiles *outputs, const char *path, size_t length)
{
    MadeFolder *made = ARENA_NEW(&outputs->arena, MadeFolder, 1);
    const char *folder = wend_arena_string(&outputs->arena, path, length);
    if (!made || !folder) {
        return ENOMEM;
    }
    const int error = wend_folder_make(folder);
    if (!error) {
        *made = (MadeFolder){folder, outputs->made_folders};
        outputs->made_folders = made;
        return 0;
    }
    return wend_path_is(folder, FILE_FOLDER) ? 0 : error == EEXIST ? ENOTDIR : error;
}

static WendStatus make_folders(OutputFiles *outputs, const char *path, WendDiagnostics *diagnostics)
{
    int error = *path ? 0 : ENOENT;
    for (size_t length = 1; !error && path[length - 1]; length++) {
        if (wend_path_is_separator(path[length]) || path[length] == '\0') {
            error = make_folder(outputs, path, length);
            // The \\server that starts a path on Windows is no folder.
            error = path[length] && (error == ENOENT || error == EINVAL) ? 0 : error;
        }
    }
    if (error == ENOMEM) {
        return wend_report_no_memory(diagnostics);
    }
    return error ? wend_report(diagnostics, WEND_ERROR_FILE, path,
                               "cannot make the folder for the stems: %s", strerror(error))
                 : WEND_OK;
}

// A track's name as one harmless part of a path: not hidden, not an option, not too long.
static void make_safe(const char *name, char safe[MAX_STEM_NAME + 1])
{
    size_t length = strnlen(name, MAX_STEM_NAME);
    while (length > 0 && (name[length] & 0xC0) == 0x80) {
        length--; // not in the middle of a character
    }
    for (size_t i = 0; i < length; i++) {
        const bool unsafe = (unsigned char)name[i] < ' ' || strchr("/\\:*?\"<>|\x7F", name[i]);
        safe[i] = (char)(unsafe ? '_' : name[i]);
    }
    if (length == 0 || safe[0] == '.' || safe[0] == '-') {
        safe[0] = '_';
    }
    safe[MAX(length, 1)] = '\0';
}

static const char *file_name(const char *path)
{
    return path + wend_path_folder_length(path);
}

// Whether `file` will be in `folder`, by whatever path.
static bool will_be_in(Arena *arena, const StagedFile *file, const char *folder)
{
    const char *path = file->target ? file->target : file->path;
    const size_t length = wend_path_folder_length(path);
    const char *parent = length ? wend_arena_string(arena, path, length) : ".";
    return !parent || wend_path_is_same(parent, folder); // without memory, yes is safer
}

// Whether a file that is already open has `name` in `folder`. Some file systems ignore case.
static bool is_taken(OutputFiles *outputs, const char *folder, const char *name)
{
    for (int i = 0; i < outputs->count; i++) {
        const StagedFile *file = &outputs->items[i].file;
        if (outputs->items[i].track && wend_names_match(file_name(file->path), name)) {
            return true;
        }
        if (wend_names_match(file_name(file->target ? file->target : file->path), name) &&
            will_be_in(&outputs->arena, file, folder)) {
            return true;
        }
    }
    return false;
}

// FOLDER/TRACK.ENDING, or FOLDER/TRACK-2.ENDING and so on. Null if there is no memory.
static const char *stem_path(OutputFiles *outputs, const char *folder, const char *track,
                             ExportFormat format)
{
    char safe[MAX_STEM_NAME + 1];
    char name[MAX_STEM_NAME + 32];
    make_safe(track, safe);
    const char *prefix = wend_name_is_reserved(safe) ? "_" : "";
    snprintf(name, sizeof name, "%s%s%s", prefix, safe, wend_format_ending(format));
    for (int number = 2; is_taken(outputs, folder, name); number++) {
        snprintf(name, sizeof name, "%s%s-%d%s", prefix, safe, number, wend_format_ending(format));
    }
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = ARENA_NEW(&outputs->arena, char, size);
    if (path) {
        snprintf(path, size, "%s%s%s", folder, *file_name(folder) ? "/" : "", name);
    }
    return path;
}

static WendStatus add(OutputFiles *outputs, const char *path, const char *track,
                      WendDiagnostics *diagnostics)
{
    OutputFile *output = &outputs->items[outputs->count++];
    *output = (OutputFile){.track = track, .unused = track != NULL};
    return wend_report_write_error(diagnostics, path, wend_staged_file_open(&output->file, path));
}

WendStatus wend_output_files_open(OutputFiles *outputs, ExportFormat format, const char *path,
                                  const char *stem_folder, WendDiagnostics *diagnostics)
{
    outputs->format = format;
    outputs->stem_folder = stem_folder;
    if (stem_folder && !wend_name_index_init(&outputs->stems, &outputs->arena, MAX_STEMS)) {
        return wend_report_no_memory(diagnostics);
    }
    // The folder comes first, since `path` may be in it.
    const WendStatus status =
        stem_folder ? make_folders(outputs, stem_folder, diagnostics) : WEND_OK;
    return status || !path ? status : add(outputs, path, NULL, diagnostics);
}

static bool needs_stem(const OutputFiles *outputs, const WendTrackInfo *track)
{
    return outputs->stem_folder && !(outputs->format == FORMAT_MIDI && wend_is_audio_alone(track));
}

static const char *stem_name(const OutputFiles *outputs, const WendTrackInfo *track)
{
    return outputs->by_bus ? track->bus : track->name;
}

static OutputFile *find_stem(OutputFiles *outputs, const WendTrackInfo *track)
{
    const char *name = stem_name(outputs, track);
    const int stem = wend_name_index_find(&outputs->stems, name, strlen(name));
    return stem == NOT_FOUND ? NULL : &outputs->items[outputs->count - outputs->stems.count + stem];
}

WendStatus wend_output_files_add_stems(OutputFiles *outputs, const WendSongInfo *song,
                                       WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (uint32_t i = 0; i < song->track_count && !status; i++) {
        const WendTrackInfo *track = song->tracks[i];
        if (!needs_stem(outputs, track) || find_stem(outputs, track)) {
            continue;
        }
        if (outputs->stems.count == MAX_STEMS) {
            return wend_report(diagnostics, WEND_ERROR_INPUT, song->file,
                               "an export has at most %d stems: load fewer songs", MAX_STEMS);
        }
        const char *own = stem_name(outputs, track);
        const char *name = wend_arena_string(&outputs->arena, own, strlen(own));
        const char *path = stem_path(outputs, outputs->stem_folder, own, outputs->format);
        if (!name || !path) {
            return wend_report_no_memory(diagnostics);
        }
        wend_name_index_add(&outputs->stems, name);
        status = add(outputs, path, name, diagnostics);
    }
    return status;
}

void wend_output_files_use_stems(OutputFiles *outputs, const WendSongInfo *song,
                                 WendDiagnostics *diagnostics)
{
    for (uint32_t i = 0; i < song->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        OutputFile *stem = find_stem(outputs, track);
        if (needs_stem(outputs, track) && stem) {
            stem->unused = false;
        } else if (needs_stem(outputs, track)) {
            wend_report(diagnostics, WEND_OK, song->file,
                        "'%s' is in no stem: send its `load` before the export begins",
                        track->name);
        }
    }
}

WendStatus wend_output_files_publish(OutputFiles *outputs, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (int i = 0; i < outputs->count && !status; i++) {
        OutputFile *output = &outputs->items[i];
        const int error = output->unused ? 0 : wend_staged_file_close(&output->file);
        status = wend_report_write_error(diagnostics, output->file.path, error);
    }
    for (int i = 0; i < outputs->count && !status; i++) {
        OutputFile *output = &outputs->items[i];
        const int error = output->unused ? 0 : wend_staged_file_publish(&output->file);
        status = wend_report_write_error(diagnostics, output->file.path, error);
    }
    if (!status) {
        outputs->made_folders = NULL;
    }
    return status;
}

void wend_output_files_free(OutputFiles *outputs)
{
    for (int i = 0; i < outputs->count; i++) {
        wend_staged_file_free(&outputs->items[i].file);
    }
    for (const MadeFolder *made = outputs->made_folders; made; made = made->parent) {
        wend_folder_remove(made->path);
    }
    wend_arena_free(&outputs->arena);
}
