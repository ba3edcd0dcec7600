#include "base/assets.h"

#include "base/random.h"
#include "base/sized_struct.h"
#include "platform/thread.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

struct WendAssets {
    atomic_int holds;
    WendAssetCallbacks host; // all zeros for the disk
    Mutex lock;              // over `shared` and its counts of users
    SharedAsset *shared;
};

typedef struct HostedFile {
    WendAssets *assets;
    void *handle;
    Mutex lock; // so that a host may seek and then read
} HostedFile;

WendStatus wend_assets_new(const WendAssetCallbacks *callbacks, WendAssets **result,
                           WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendAssetCallbacks host;
    const WendStatus status = wend_sized_read(&host, sizeof host, callbacks, diagnostics);
    if (status) {
        return status;
    }
    if (callbacks && (!host.open || !host.read)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the callbacks `open` and `read` must not be null");
    }
    WendAssets *assets = calloc(1, sizeof *assets);
    if (!assets) {
        return wend_report_no_memory(diagnostics);
    }
    atomic_init(&assets->holds, 1);
    assets->host = host;
    wend_mutex_init(&assets->lock);
    *result = assets;
    return WEND_OK;
}

WendAssets *wend_assets_hold(WendAssets *assets)
{
    if (assets) {
        atomic_fetch_add(&assets->holds, 1);
    }
    return assets;
}

void wend_assets_release(WendAssets *assets)
{
    if (assets && atomic_fetch_sub(&assets->holds, 1) == 1) {
        if (assets->host.release) {
            assets->host.release(assets->host.user);
        }
        wend_mutex_destroy(&assets->lock);
        free(assets);
    }
}

bool wend_assets_are_hosted(const WendAssets *assets)
{
    return assets && assets->host.open;
}

static int read_hosted(const InputStream *stream, int64_t offset, void *buffer, size_t *count)
{
    HostedFile *file = stream->state;
    const WendAssetCallbacks *host = &file->assets->host;
    const uint64_t left = offset < stream->stamp.size ? (uint64_t)(stream->stamp.size - offset) : 0;
    const size_t wanted = (size_t)MIN(*count, left);
    wend_mutex_lock(&file->lock);
    const size_t got =
        wanted > 0 ? host->read(host->user, file->handle, (size_t)offset, buffer, wanted) : 0;
    wend_mutex_unlock(&file->lock);
    *count = got == wanted ? got : 0;
    return got == wanted ? 0 : STREAM_HOST_READ_FAILED;
}

static void close_hosted(InputStream *stream)
{
    HostedFile *file = stream->state;
    const WendAssetCallbacks *host = &file->assets->host;
    if (host->close) {
        host->close(host->user, file->handle);
    }
    wend_mutex_destroy(&file->lock);
    wend_assets_release(file->assets);
    free(file);
}

// `path` is a copy that may be changed.
static int open_hosted(WendAssets *assets, char *path, HostedFile *file, InputStream *stream)
{
    wend_asset_path_simplify(path);
    WendAssetFile opened = {0};
    if (!assets->host.open(assets->host.user, path, &opened)) {
        return STREAM_HOST_OPEN_FAILED;
    }
    *file = (HostedFile){.assets = wend_assets_hold(assets), .handle = opened.handle};
    wend_mutex_init(&file->lock);
    const uint64_t length = opened.length;
    *stream = (InputStream){.read = read_hosted,
                            .close = close_hosted,
                            .state = file,
                            .stamp = {.inode = wend_hash_text(0, path, strlen(path)),
                                      .size = (int64_t)MIN(length, INT64_MAX),
                                      .changed = (int64_t)opened.version}};
    return 0;
}

int wend_assets_open(WendAssets *assets, const char *path, bool may_wait, InputStream *stream)
{
    if (!wend_assets_are_hosted(assets)) {
        return wend_stream_open(stream, path, may_wait);
    }
    *stream = (InputStream){0};
    const size_t size = strlen(path) + 1;
    char *copy = malloc(size);
    HostedFile *file = malloc(sizeof *file);
    const int error =
        copy && file ? open_hosted(assets, memcpy(copy, path, size), file, stream) : ENOMEM;
    free(copy);
    if (error) {
        free(file);
    }
    return error;
}

size_t wend_asset_path_root(const char *path)
{
    const size_t scheme = strcspn(path, ":/");
    if (strncmp(path + scheme, ":/", 2) == 0) {
        return scheme + 1 + strspn(path + scheme + 1, "/");
    }
    return path[0] == '/';
}

void wend_asset_path_simplify(char *path)
{
    char *first = path + wend_asset_path_root(path); // of the folders that `..` can take back
    char *end = first;
    for (const char *part = first; *part;) {
        const size_t length = strcspn(part, "/");
        const size_t whole = length + (part[length] == '/');
        const bool is_parent = length == 2 && strncmp(part, "..", 2) == 0;
        if (is_parent && end > first) {
            do {
                end--;
            } while (end > first && end[-1] != '/');
        } else if (length > 1 || (length == 1 && *part != '.')) {
            memmove(end, part, whole);
            end += whole;
            first = is_parent ? end : first;
        }
        part += whole;
    }
    *end = '\0';
}

SharedAsset *wend_assets_share(WendAssets *assets, SharedAsset *wanted, AssetMatcher matches,
                               bool add)
{
    wend_mutex_lock(&assets->lock);
    SharedAsset *found = assets->shared;
    while (found && !matches(found, wanted)) {
        found = found->next;
    }
    if (found) {
        found->users++;
    } else if (add) {
        *wanted = (SharedAsset){.users = 1, .next = assets->shared};
        found = assets->shared = wanted;
    }
    wend_mutex_unlock(&assets->lock);
    return found;
}

bool wend_assets_unshare(WendAssets *assets, SharedAsset *asset)
{
    wend_mutex_lock(&assets->lock);
    const bool unused = --asset->users == 0;
    if (unused) {
        SharedAsset **link = &assets->shared;
        while (*link != asset) {
            link = &(*link)->next;
        }
        *link = asset->next;
    }
    wend_mutex_unlock(&assets->lock);
    return unused;
}
