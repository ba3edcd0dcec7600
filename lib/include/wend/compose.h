// Composed tunes with a band. Every function here may be called from any thread but an audio
// thread.
#ifndef WEND_COMPOSE_H
#define WEND_COMPOSE_H

#include <wend/song.h>

WEND_BEGIN_DECLS

// The name of the style at `index`, such as "jig", or null past the last. The strings are static.
WEND_API const char *wend_style_name(size_t index);

// What that style sounds like, in a few words; or null.
WEND_API const char *wend_style_summary(size_t index);

// Makes a song that plays one tune after another, in the style's tempo and meter. Its tracks are
// `melody`, `bass`, `chords` and, if the style has them, `drums`. An engine with `repeats = 1`
// plays one tune. It is otherwise like the loaders of song.h. Errors: INPUT, MEMORY.
WEND_API WendStatus wend_song_load_tune(const char *style, const WendSongOptions *options,
                                        WendSong **song, WendDiagnostics *diagnostics);

// Writes that song's first tune as plain steps and chords, in a song file that appears only when it
// is whole. It overwrites a file only if `replace` is true. Errors: INPUT, FILE, MEMORY.
WEND_API WendStatus wend_compose(const char *style, const WendSongOptions *options,
                                 const char *song_path, bool replace, WendDiagnostics *diagnostics);

// The same, to the song's text. The caller frees `*song` with wend_free(); after a failure it is
// null. Errors: INPUT, MEMORY.
WEND_API WendStatus wend_compose_memory(const char *style, const WendSongOptions *options,
                                        char **song, WendDiagnostics *diagnostics);

WEND_END_DECLS

#endif
