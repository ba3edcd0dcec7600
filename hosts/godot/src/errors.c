#include "errors.h"

// Values of Godot's Error.
enum {
    GODOT_OK = 0,
    GODOT_FAILED = 1,
    ERR_OUT_OF_MEMORY = 6,
    ERR_FILE_CANT_OPEN = 12,
    ERR_INVALID_PARAMETER = 31,
    ERR_PARSE_ERROR = 43,
    ERR_BUSY = 44,
};

static Variant to_error(WendStatus status)
{
    static const int errors[] = {[WEND_OK] = GODOT_OK,
                                 [WEND_ERROR_INPUT] = ERR_PARSE_ERROR,
                                 [WEND_ERROR_FILE] = ERR_FILE_CANT_OPEN,
                                 [WEND_ERROR_MEMORY] = ERR_OUT_OF_MEMORY,
                                 [WEND_ERROR_ARGUMENT] = ERR_INVALID_PARAMETER,
                                 [WEND_ERROR_FULL] = ERR_BUSY};
    return from_int((size_t)status < COUNT_OF(errors) ? errors[status] : GODOT_FAILED);
}

Variant report(WendStatus status, WendDiagnostics *diagnostics)
{
    const WendDiagnostic *each;
    for (size_t i = 0; diagnostics && (each = wend_diagnostics_get(diagnostics, i)); i++) {
        (each->status == WEND_OK ? godot.print_warning : godot.print_error)(
            each->text, "Wend", each->file, (int32_t)each->line, false);
    }
    wend_diagnostics_free(diagnostics);
    return to_error(status);
}

Variant refuse(const char *message)
{
    godot.print_error(message, "Wend", "", 0, false);
    return to_error(WEND_ERROR_ARGUMENT);
}
