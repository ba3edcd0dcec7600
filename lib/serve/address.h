// IPv4 and IPv6 addresses, and sockets that are bound to just one.
#ifndef WEND_SERVE_ADDRESS_H
#define WEND_SERVE_ADDRESS_H

#include "report.h"

#include <netinet/in.h>
#include <sys/socket.h>

typedef union Address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

// Reads digits, such as "127.0.0.1", "::1" or "[::1]". No name is ever looked up.
bool address_parse(const char *text, uint16_t port, Address *address);

socklen_t address_size(const Address *address);
uint16_t address_port(const Address *address);
bool address_is_loopback(const Address *address);

// Whether the two are the same but for their ports.
bool address_same_host(const Address *a, const Address *b);

// The address that a socket is bound to, or that a connection came in on.
Address address_of_socket(int descriptor);

// Adds HOST:PORT, as in a URL.
void address_format(const Address *address, StrBuf *text);

// Opens a socket that never blocks: SOCK_STREAM, listening, for --http, or SOCK_DGRAM for --osc.
Exit address_bind(const Address *address, int type, int *descriptor);

#endif
