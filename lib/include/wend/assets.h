// Where files come from: the disk, or a host's callbacks, as for a game's pack.
// Every function here may be called from any thread but an audio thread.
#ifndef WEND_ASSETS_H
#define WEND_ASSETS_H

#include <wend/diagnostics.h>

WEND_BEGIN_DECLS

// A source of songs, recordings, tunings, fonts and scripts. Songs that are loaded from one source
// share the recordings that have been decoded from it.
typedef struct WendAssets WendAssets;

// An open file. It is all zeros when the host is asked to fill it in.
typedef struct WendAssetFile {
    void *handle;  // for the host's own use; it may stay null
    size_t length; // in bytes
    // A checksum or time that changes when the file does, so that `reload` decodes it again. It may
    // stay 0 for a file that never changes.
    uint64_t version;
} WendAssetFile;

// Unlike other callbacks, these are kept. They run on any thread that loads or sends, and on the
// one that reads streams, which by default is never the audio thread. Several threads may call them
// at once, and a file may be open more than once, but calls for one opening never overlap.
typedef struct WendAssetCallbacks {
    size_t size;
    // False if there is no such file. Folders in `path` end with /, and none is `.` or, except at
    // the start, `..`. A prefix such as res:// is kept.
    bool (*open)(void *user, const char *path, WendAssetFile *file);
    // Copies the `count` bytes at `offset`, which lie within the file, and returns `count`.
    // Anything else is an error.
    size_t (*read)(void *user, void *handle, size_t offset, void *buffer, size_t count);
    void (*close)(void *user, void *handle); // or null
    void (*release)(void *user);             // the last call, when nothing holds them; or null
    void *user;
} WendAssetCallbacks;

// Who reads and decodes the recordings that have `stream: true`.
typedef enum WendStreamMode {
    WEND_STREAMS_ON_THREAD = 0, // a thread of the engine's, which starts with its first stream
    WEND_STREAMS_BY_HOST = 1,   // the host, by calling wend_engine_fill_streams()
    // wend_engine_render() itself, which then allocates, locks and reads, but never leaves a gap.
    // It suits a host that has no threads, or that renders faster than real time.
    WEND_STREAMS_IN_RENDER = 2,
} WendStreamMode;

// Sets `*assets`, which the caller releases. With null `callbacks`, files come from the disk.
// After a failure no callback is ever called. Errors: ARGUMENT, MEMORY.
WEND_API WendStatus wend_assets_new(const WendAssetCallbacks *callbacks, WendAssets **assets,
                                    WendDiagnostics *diagnostics);

// Gives up the caller's hold. Songs and fonts hold their assets, so this may come before they are
// released.
WEND_API void wend_assets_release(WendAssets *assets);

WEND_END_DECLS

#endif
