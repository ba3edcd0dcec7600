// SoundFonts for the built-in synth. A font never changes, so engines and threads may share it.
// Every function here may be called from any thread but an audio thread.
#ifndef WEND_FONT_H
#define WEND_FONT_H

#include <wend/assets.h>

WEND_BEGIN_DECLS

typedef struct WendFont WendFont;

// The loaders set `*font`, which the caller releases, or leave it null.
// Errors: INPUT (not a SoundFont), FILE, MEMORY, UNSUPPORTED.

// Loads an SF2 or SF3 file. "builtin" names the font that is compiled in. Null takes the first
// of: the file named by WEND_SOUNDFONT, an installed General MIDI font, the built-in one.
WEND_API WendStatus wend_font_load_file(const char *path, WendFont **font,
                                        WendDiagnostics *diagnostics);

// The same, but `path` is in `assets`, which the font holds. Null assets are the disk. A song's own
// font is the `soundfont` in the `assets` of its WendSongInfo.
WEND_API WendStatus wend_font_load_asset(WendAssets *assets, const char *path, WendFont **font,
                                         WendDiagnostics *diagnostics);

// Loads a font from a copy of `length` bytes.
WEND_API WendStatus wend_font_load_memory(const void *bytes, size_t length, WendFont **font,
                                          WendDiagnostics *diagnostics);

// The font's path, "builtin" or "memory". The string lasts as long as the font.
WEND_API const char *wend_font_name(const WendFont *font);

// Gives up the caller's hold. Engines hold their font, so this may come before they are freed.
WEND_API void wend_font_release(WendFont *font);

// FluidSynth has one log for the whole process, and Wend leaves it to the host. Unless the host has
// set a handler, FluidSynth writes to standard error about a damaged font or the sound card. This
// turns that log off, handlers included. Call it before any other thread uses FluidSynth.
WEND_API void wend_silence_fluidsynth(void);

WEND_END_DECLS

#endif
