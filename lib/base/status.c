#include <wend/common.h>

#include <stdlib.h>

const char *wend_version(void)
{
    return WEND_VERSION;
}

uint32_t wend_features(void)
{
    return (WEND_HAVE_AUDIO * WEND_FEATURE_AUDIO) | (WEND_HAVE_DEVICES * WEND_FEATURE_DEVICES);
}

const char *wend_status_text(WendStatus status)
{
    switch (status) {
    case WEND_OK:
        return "success";
    case WEND_ERROR_INPUT:
        return "bad input";
    case WEND_ERROR_FILE:
        return "cannot read or write a file";
    case WEND_ERROR_MEMORY:
        return "out of memory";
    case WEND_ERROR_ARGUMENT:
        return "wrong argument";
    case WEND_ERROR_FULL:
        return "the command queue is full";
    case WEND_ERROR_DEVICE:
        return "no such device";
    case WEND_ERROR_UNSUPPORTED:
        return "not in this build";
    case WEND_ERROR_CANCELLED:
        return "cancelled";
    }
    return "unknown status";
}

void wend_free(void *bytes)
{
    free(bytes);
}
