#include "settings.h"

#include "errors.h"

#include <string.h>
#include <unistd.h>

static WendStatus read_address(const char *host, int32_t port, const char *host_option,
                               const char *port_option, Address *address,
                               WendDiagnostics *diagnostics)
{
    if (port < WEND_ANY_PORT || port > UINT16_MAX) {
        return wend_error_report(diagnostics, WEND_ERROR_ARGUMENT,
                                 "`%s` is a port up to %d, or WEND_ANY_PORT", port_option,
                                 UINT16_MAX);
    }
    if (!wend_address_parse(host && strcmp(host, "localhost") != 0 ? host : "127.0.0.1",
                            port == WEND_ANY_PORT ? 0 : (uint16_t)port, address)) {
        return wend_error_report(
            diagnostics, WEND_ERROR_ARGUMENT,
            "`%s` needs an IP address of this machine, without a port, or 0.0.0.0 for all "
            "of them, not \"%s\"",
            host_option, host);
    }
    return WEND_OK;
}

static WendStatus read_token(Settings *settings, WendDiagnostics *diagnostics)
{
    const char *token = settings->options.token;
    if (!token) {
        return settings->options.listen
                   ? wend_error_report(
                         diagnostics, WEND_ERROR_ARGUMENT,
                         "`listen` lets other machines in, so it needs a `token` for them to show")
                   : WEND_OK;
    }
    wend_string_add(&settings->token, "%s", token);
    do {
        if (*token < '!' || *token > '~') {
            return wend_error_report(diagnostics, WEND_ERROR_ARGUMENT,
                                     "a token is made of ASCII letters, digits and punctuation");
        }
    } while (*++token);
    return WEND_OK;
}

// A browser sends SCHEME://HOST[:PORT] and nothing more, or "null" for a page from a file.
static WendStatus read_origin(Settings *settings, const char *origin, WendDiagnostics *diagnostics)
{
    const char *host = strstr(origin, "://");
    const size_t length = host ? strcspn(host + 3, "/?#* ") : 0;
    const bool whole = length > 0 && (!host[3 + length] || strcmp(host + 3 + length, "/") == 0);
    if (whole || strcmp(origin, "null") == 0) {
        wend_string_add_bytes(&settings->origins, origin, strlen(origin) + 1);
        return WEND_OK;
    }
    return wend_error_report(
        diagnostics, WEND_ERROR_ARGUMENT,
        "`allow_origin` needs one site, with no path, as in https://example.com or "
        "http://localhost:3000, not \"%s\"",
        origin);
}

static WendStatus copy_options(WendServiceOptions *options, const WendServiceOptions *given,
                               WendDiagnostics *diagnostics)
{
    if (given && given->size < sizeof given->size) {
        return wend_error_report(diagnostics, WEND_ERROR_ARGUMENT,
                                 "set the options' `size` to the size of their struct");
    }
    if (given) {
        memcpy(options, given, given->size < sizeof *options ? given->size : sizeof *options);
    }
    if (options->workers > WEND_MAX_WORKERS) {
        return wend_error_report(diagnostics, WEND_ERROR_ARGUMENT, "the limit for `workers` is %d",
                                 WEND_MAX_WORKERS);
    }
    if (options->sample_rate && (options->sample_rate < WEND_MIN_SAMPLE_RATE ||
                                 options->sample_rate > WEND_MAX_SAMPLE_RATE)) {
        return wend_error_report(diagnostics, WEND_ERROR_ARGUMENT, "`sample_rate` is from %d to %d",
                                 WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE);
    }
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (!options->workers) {
        options->workers =
            cores > WEND_MAX_WORKERS ? WEND_MAX_WORKERS : (uint32_t)(cores > 1 ? cores : 1);
    }
    options->http = options->http ? options->http : WEND_HTTP_PORT;
    options->osc = options->osc ? options->osc : WEND_OSC_PORT;
    return WEND_OK;
}

WendStatus wend_settings_read(Settings *settings, const WendServiceOptions *given,
                              WendDiagnostics *diagnostics)
{
    *settings = (Settings){0};
    const WendServiceOptions *options = &settings->options;
    WendStatus status = copy_options(&settings->options, given, diagnostics);
    status = status ? status : read_token(settings, diagnostics);
    for (const char *const *origin = options->allow_origin; !status && origin && *origin;
         origin++) {
        status = read_origin(settings, *origin, diagnostics);
    }
    status = status ? status
                    : read_address(options->listen, options->http, "listen", "http",
                                   &settings->http, diagnostics);
    status = status ? status
                    : read_address(options->osc_listen, options->osc, "osc_listen", "osc",
                                   &settings->osc, diagnostics);
    if (!status && (settings->token.failed || settings->origins.failed)) {
        return wend_error_report_no_memory(diagnostics);
    }
    return status;
}

void wend_settings_free(Settings *settings)
{
    wend_string_free(&settings->token);
    wend_string_free(&settings->origins);
}
