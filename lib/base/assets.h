// Opening files from the disk or the host, and sharing what has been decoded from them.
#ifndef WEND_BASE_ASSETS_H
#define WEND_BASE_ASSETS_H

#include "platform/file.h"

#include <wend/assets.h>

// Takes a hold, which wend_assets_release() gives up. `assets` may be null.
WendAssets *wend_assets_hold(WendAssets *assets);

// Whether files come from callbacks. Null `assets` are the disk, here and in the next.
bool wend_assets_are_hosted(const WendAssets *assets);

// As wend_stream_open(). The stream holds the assets.
int wend_assets_open(WendAssets *assets, const char *path, bool may_wait, InputStream *stream);

// The length of a leading / or of a prefix such as res://, in a host's path. 0 if it is relative.
size_t wend_asset_path_root(const char *path);

// Takes each `.`, `NAME/..` and repeated / out of a host's path.
void wend_asset_path_simplify(char *path);

// The first member of something that has been decoded. It stays listed while it has users.
typedef struct SharedAsset {
    int32_t users;
    struct SharedAsset *next;
} SharedAsset;

typedef bool (*AssetMatcher)(const SharedAsset *listed, const SharedAsset *wanted);

// Adds a user to the listed asset that matches `wanted`, and returns it. If there is none, it lists
// and returns `wanted` itself when `add` is set, and otherwise returns null.
SharedAsset *wend_assets_share(WendAssets *assets, SharedAsset *wanted, AssetMatcher matches,
                               bool add);

// Takes a user away. True if that was the last, when the caller frees the asset.
bool wend_assets_unshare(WendAssets *assets, SharedAsset *asset);

#endif
