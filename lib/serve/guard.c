#include "guard.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define IN_A_GAME " (in a game, the option `allow_origin`)"

enum {
    MAX_HOST = 256
};

// The HOST of HOST[:PORT], or "" if it is not of that form.
static void copy_host(const char *authority, char host[MAX_HOST])
{
    const char *bracket = *authority == '[' ? strchr(authority, ']') : NULL;
    const size_t length = bracket ? (size_t)(bracket + 1 - authority) : strcspn(authority, ":/");
    const char *rest = authority + length;
    rest += *rest == ':' ? 1 + strspn(rest + 1, "0123456789") : 0;
    const bool whole = length < MAX_HOST && (!*rest || strcmp(rest, "/") == 0);
    snprintf(host, MAX_HOST, "%.*s", whole ? (int)length : 0, authority);
}

static bool has_host(const char *allowed, const char *host)
{
    const char *authority = strstr(allowed, "://");
    char its_host[MAX_HOST];
    copy_host(authority ? authority + 3 : "", its_host);
    return *host && strcasecmp(its_host, host) == 0;
}

// An address bar shows a last slash that the header does not have.
static bool is_origin(const char *allowed, const char *origin)
{
    const size_t length = strlen(origin);
    return strncasecmp(allowed, origin, length) == 0 &&
           (!allowed[length] || strcmp(allowed + length, "/") == 0);
}

static bool any_allowed(const Settings *settings, bool (*test)(const char *, const char *),
                        const char *text)
{
    const StringBuilder *origins = &settings->origins;
    for (size_t at = 0; at < origins->length; at += strlen(origins->bytes + at) + 1) {
        if (test(origins->bytes + at, text)) {
            return true;
        }
    }
    return false;
}

// The port is not checked, since tunnels and containers change it.
static bool is_our_host(const Settings *settings, const Caller *caller)
{
    char host[MAX_HOST];
    copy_host(caller->host, host);
    Address named;
    if (strcasecmp(host, "localhost") == 0 || any_allowed(settings, has_host, host)) {
        return true;
    }
    if (!wend_address_parse(host, 0, &named)) {
        return false;
    }
    if (wend_address_is_loopback(&named) || wend_address_same_host(&named, &settings->http)) {
        return true;
    }
    const Address reached = wend_address_of_socket(caller->socket);
    return wend_address_same_host(&named, &reached);
}

static bool is_our_page(const Caller *caller)
{
    static const char scheme[] = "http://";
    return caller->host && strncmp(caller->origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(caller->origin + strlen(scheme), caller->host) == 0;
}

Reply wend_guard_site(const Settings *settings, const Caller *caller)
{
    if (caller->host && !is_our_host(settings, caller)) {
        return wend_reply_error(
            HTTP_FORBIDDEN,
            "the service does not answer to this Host; to let it, start it with "
            "--allow-origin http://%.100s" IN_A_GAME,
            caller->host);
    }
    if (caller->origin && !is_our_page(caller) &&
        !any_allowed(settings, is_origin, caller->origin)) {
        return wend_reply_error(
            HTTP_FORBIDDEN,
            "pages from this Origin may not use the service; to let them, start it "
            "with --allow-origin %.100s" IN_A_GAME,
            caller->origin);
    }
    return NO_REPLY;
}

// It takes the same time however much of a guess is right.
static bool is_token(const char *token, const char *guess)
{
    const size_t length = strlen(token);
    const size_t guess_length = strlen(guess);
    unsigned difference = length != guess_length;
    for (size_t i = 0; i < guess_length; i++) {
        difference |= (unsigned char)guess[i] ^ (unsigned char)token[i % length];
    }
    return difference == 0;
}

Reply wend_guard_token(const Settings *settings, const Caller *caller)
{
    static const char scheme[] = "Bearer ";
    const char *header = caller->authorization;
    const bool bearer = header && strncasecmp(header, scheme, strlen(scheme)) == 0;
    const char *guess = bearer ? header + strlen(scheme) : caller->token;
    if (!settings->token.bytes || (guess && is_token(settings->token.bytes, guess))) {
        return NO_REPLY;
    }
    return wend_reply_error(HTTP_UNAUTHORIZED, "%s; send it as `Authorization: Bearer TOKEN`",
                            guess ? "that is not the service's token"
                                  : "the service needs its token");
}
