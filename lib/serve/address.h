// IPv4 and IPv6 addresses, and sockets that are bound to just one.
#ifndef WEND_SERVE_ADDRESS_H
#define WEND_SERVE_ADDRESS_H

#include "string_builder.h"

#include <wend/diagnostics.h>

#include <netinet/in.h>
#include <sys/socket.h>

typedef union Address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

// Reads digits, such as "127.0.0.1", "::1" or "[::1]". No name is ever looked up.
bool wend_address_parse(const char *text, uint16_t port, Address *address);

socklen_t wend_address_size(const Address *address);
uint16_t wend_address_port(const Address *address);
bool wend_address_is_loopback(const Address *address);

// Whether the two are the same but for their ports.
bool wend_address_same_host(const Address *a, const Address *b);

// The address that a socket is bound to, or that a connection came in on.
Address wend_address_of_socket(int descriptor);

// Adds HOST:PORT, as in a URL.
void wend_address_format(const Address *address, StringBuilder *text);

// Opens a socket that never blocks: SOCK_STREAM, listening, for HTTP, or SOCK_DGRAM for OSC.
// Errors: DEVICE.
WendStatus wend_address_bind(const Address *address, int type, int *descriptor,
                             WendDiagnostics *diagnostics);

#endif
