#include "files.h"

#include "variant.h"

#include <stdlib.h>

#define FILE_ACCESS_READ 1

static bool open_file(void *user, const char *path, WendAssetFile *file)
{
    (void)user;
    const Variant access =
        CALL_STATIC("FileAccess", "open", from_text(path), from_int(FILE_ACCESS_READ));
    if (!object_in(&access)) {
        return false;
    }
    Variant *handle = allocate(sizeof *handle);
    *handle = access;
    file->handle = handle;
    file->length = (size_t)to_int(ask(copy(handle), "get_length"));
    file->version =
        (uint64_t)to_int(CALL_STATIC("FileAccess", "get_modified_time", from_text(path)));
    return true;
}

static size_t read_file(void *user, void *handle, size_t offset, void *buffer, size_t count)
{
    (void)user;
    drop(CALL(copy(handle), "seek", from_int((int64_t)offset)));
    return (size_t)godot.file_access_get_buffer(object_in(handle), buffer, count);
}

static void close_file(void *user, void *handle)
{
    (void)user;
    drop(*(Variant *)handle);
    free(handle);
}

WendAssets *new_godot_assets(void)
{
    const WendAssetCallbacks callbacks = {
        .size = sizeof callbacks, .open = open_file, .read = read_file, .close = close_file};
    WendAssets *assets = NULL;
    wend_assets_new(&callbacks, &assets, NULL);
    return assets;
}
