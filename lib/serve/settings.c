#include "settings.h"

#include "input.h"
#include "service_limits.h"

#include <wend/engine.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_HTTP_PORT = 7440,
    DEFAULT_OSC_PORT = 7441,
};

static Exit read_address(const Arguments *arguments, FlagId host_flag, FlagId port_flag,
                         uint32_t port, Address *address)
{
    if (arguments_number(arguments, port_flag, 0, UINT16_MAX, &port) != EXIT_OK) {
        return EXIT_FAILED;
    }
    const char *host = arguments->values[host_flag];
    if (!address_parse(host && strcmp(host, "localhost") != 0 ? host : "127.0.0.1", (uint16_t)port,
                       address)) {
        return fail(EXIT_FAILED,
                    "--%s needs an IP address of this machine, without a port, or 0.0.0.0 for all "
                    "of them, not \"%s\"",
                    flags[host_flag].name, host);
    }
    return EXIT_OK;
}

static Exit read_token(Settings *settings)
{
    const char *const *values = settings->arguments->values;
    const char *inherited = getenv("WEND_TOKEN");
    const char *token = values[FLAG_TOKEN];
    settings->token = token = !token && inherited && *inherited ? inherited : token;
    if (!token) {
        return values[FLAG_LISTEN]
                   ? fail(EXIT_USAGE, "--listen lets other machines in, so it needs a token for "
                                      "them to show: set WEND_TOKEN, or give --token")
                   : EXIT_OK;
    }
    do {
        if (!isgraph((unsigned char)*token)) {
            return fail(EXIT_FAILED, "a token is made of ASCII letters, digits and punctuation");
        }
    } while (*++token);
    return EXIT_OK;
}

// A browser sends SCHEME://HOST[:PORT] and nothing more, or "null" for a page from a file.
static Exit check_origin(const char *origin)
{
    const char *host = strstr(origin, "://");
    const size_t length = host ? strcspn(host + 3, "/?#* ") : 0;
    const bool whole = length > 0 && (!host[3 + length] || strcmp(host + 3 + length, "/") == 0);
    if (whole || strcmp(origin, "null") == 0) {
        return EXIT_OK;
    }
    return fail(EXIT_FAILED,
                "--allow-origin needs one site, with no path, as in https://example.com or "
                "http://localhost:3000, not \"%s\"",
                origin);
}

static bool needs_song(FlagId id)
{
    return id == FLAG_OSC_LISTEN || !(flags[id].group & (GROUP_SERVICE | GROUP_SOUND));
}

static Exit check_use(const Settings *settings, FlagUse use)
{
    if (!settings->has_song && needs_song(use.id)) {
        return fail(EXIT_USAGE, "--%s needs a song to serve", flags[use.id].name);
    }
    return use.id == FLAG_ALLOW_ORIGIN ? check_origin(use.value) : EXIT_OK;
}

Exit settings_read(Settings *settings, const Arguments *arguments)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    *settings = (Settings){
        .arguments = arguments,
        .has_song = input_is_given(arguments),
        .workers = cores > MAX_WORKERS ? MAX_WORKERS : (uint32_t)(cores > 1 ? cores : 1),
    };
    Exit status = read_token(settings);
    for (size_t i = 0; status == EXIT_OK && i < arguments->use_count; i++) {
        status = check_use(settings, arguments->uses[i]);
    }
    if (status != EXIT_OK) {
        return status;
    }
    const bool failed =
        read_address(arguments, FLAG_LISTEN, FLAG_HTTP, DEFAULT_HTTP_PORT, &settings->http) ||
        read_address(arguments, FLAG_OSC_LISTEN, FLAG_OSC, DEFAULT_OSC_PORT, &settings->osc) ||
        arguments_number(arguments, FLAG_WORKERS, 1, MAX_WORKERS, &settings->workers) ||
        arguments_number(arguments, FLAG_SAMPLE_RATE, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE,
                         &settings->sample_rate);
    return failed ? EXIT_FAILED : EXIT_OK;
}
