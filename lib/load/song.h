// Loading a song for a command. The public loaders are in wend/song.h.
#ifndef WEND_LOAD_SONG_H
#define WEND_LOAD_SONG_H

#include "load/parser.h"

// As wend_song_load_file(), for a song that is to follow `before` in a performance. That may be
// null. The song is confined if `script` is, and shares its limit on YAML's values. The script's
// recorded texts stand in for the song's file, and then for its Scala files.
WendStatus wend_song_load_after(const WendSong *before, const Parser *script, const char *path,
                                const WendSongOptions *options, WendSong **song,
                                WendDiagnostics *diagnostics);

// Loads the same text again with another seed.
WendStatus wend_song_reseed(const WendSong *original, uint64_t seed, WendSong **song,
                            WendDiagnostics *diagnostics);

#endif
