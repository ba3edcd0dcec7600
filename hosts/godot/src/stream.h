// WendStream: a song or a tune, as a resource that any of Godot's audio players can play.
#ifndef WEND_GODOT_STREAM_H
#define WEND_GODOT_STREAM_H

#include "class.h"

#include <wend/song.h>

typedef struct Stream Stream;

extern const Class stream_class;

void register_stream(void);
void unregister_stream(void);

// Reads the song afresh, unless prepare() has. The stream holds `*song`.
WendStatus load_song(Stream *stream, WendSong **song, WendDiagnostics *errors);

#endif
