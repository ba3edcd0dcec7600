#include "address.h"

#include "errors.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    V4_IN_V6 = 12, // where an IPv6 address that stands for an IPv4 one holds it
    LOOPBACK_NETWORK = 127,
};

bool wend_address_parse(const char *text, uint16_t port, Address *address)
{
    *address = (Address){.v4 = {.sin_family = AF_INET, .sin_port = htons(port)}};
    if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1) {
        return true;
    }
    const size_t length = strlen(text);
    const bool brackets = text[0] == '[' && text[length - 1] == ']';
    char bare[INET6_ADDRSTRLEN] = "";
    if (length < sizeof bare) {
        memcpy(bare, text + brackets, length - 2 * (size_t)brackets);
    }
    *address = (Address){.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)}};
    return inet_pton(AF_INET6, bare, &address->v6.sin6_addr) == 1;
}

static bool is_v6(const Address *address)
{
    return address->any.sa_family == AF_INET6;
}

socklen_t wend_address_size(const Address *address)
{
    return is_v6(address) ? sizeof address->v6 : sizeof address->v4;
}

uint16_t wend_address_port(const Address *address)
{
    return ntohs(is_v6(address) ? address->v6.sin6_port : address->v4.sin_port);
}

// The form in which a socket that takes both kinds sees it.
static struct in6_addr as_v6(const Address *address)
{
    if (is_v6(address)) {
        return address->v6.sin6_addr;
    }
    struct in6_addr mapped = {0};
    memset(mapped.s6_addr + V4_IN_V6 - 2, 0xFF, 2);
    memcpy(mapped.s6_addr + V4_IN_V6, &address->v4.sin_addr, sizeof address->v4.sin_addr);
    return mapped;
}

bool wend_address_is_loopback(const Address *address)
{
    const struct in6_addr host = as_v6(address);
    return IN6_IS_ADDR_LOOPBACK(&host) ||
           (IN6_IS_ADDR_V4MAPPED(&host) && host.s6_addr[V4_IN_V6] == LOOPBACK_NETWORK);
}

bool wend_address_same_host(const Address *a, const Address *b)
{
    const struct in6_addr first = as_v6(a);
    const struct in6_addr second = as_v6(b);
    return memcmp(first.s6_addr, second.s6_addr, sizeof first.s6_addr) == 0;
}

Address wend_address_of_socket(int descriptor)
{
    Address address = {.v6 = {0}};
    socklen_t size = sizeof address;
    getsockname(descriptor, &address.any, &size);
    return address;
}

void wend_address_format(const Address *address, StringBuilder *text)
{
    char host[INET6_ADDRSTRLEN] = "";
    const void *bytes =
        is_v6(address) ? (const void *)&address->v6.sin6_addr : (const void *)&address->v4.sin_addr;
    inet_ntop(address->any.sa_family, bytes, host, sizeof host);
    wend_string_add(text, is_v6(address) ? "[%s]:%u" : "%s:%u", host, wend_address_port(address));
}

static bool set_up(int descriptor, const Address *address, int type)
{
    // For TCP this lets a restart have its port at once. For UDP it would let two servers share.
    const int reuse = type == SOCK_STREAM;
    return setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
           fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 &&
           bind(descriptor, &address->any, wend_address_size(address)) == 0 &&
           (type != SOCK_STREAM || listen(descriptor, SOMAXCONN) == 0);
}

WendStatus wend_address_bind(const Address *address, int type, int *descriptor,
                             WendDiagnostics *diagnostics)
{
    *descriptor = socket(address->any.sa_family, type, 0);
    if (*descriptor >= 0 && set_up(*descriptor, address, type)) {
        return WEND_OK;
    }
    const int error = errno;
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
    StringBuilder name = {0};
    wend_address_format(address, &name);
    const bool is_http = type == SOCK_STREAM;
    const char *cure =
        is_http ? "; name another port with `http`" : "; name another port with `osc`";
    wend_error_report(diagnostics, WEND_ERROR_DEVICE, "cannot listen for %s on %s: %s%s",
                      is_http ? "HTTP" : "OSC", name.bytes, strerror(error),
                      error == EADDRINUSE || error == EACCES ? cure : "");
    wend_string_free(&name);
    return WEND_ERROR_DEVICE;
}
