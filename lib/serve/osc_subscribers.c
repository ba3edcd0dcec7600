#include "osc_subscribers.h"

#include <jansson.h>
#include <lo/lo.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wend_osc_subscribers_init(OscSubscribers *subscribers, int socket)
{
    *subscribers = (OscSubscribers){.socket = socket};
#ifdef __linux__ // elsewhere, one that has gone keeps its place until that is needed
    const int on = 1;
    setsockopt(socket, IPPROTO_IP, IP_RECVERR, &on, sizeof on);
    setsockopt(socket, IPPROTO_IPV6, IPV6_RECVERR, &on, sizeof on);
#endif
}

void wend_osc_subscribers_remove(OscSubscribers *subscribers, const Address *address)
{
    for (int i = 0; i < subscribers->count; i++) {
        Subscriber *subscriber = &subscribers->subscribers[i];
        if (wend_address_same_host(&subscriber->address, address) &&
            wend_address_port(&subscriber->address) == wend_address_port(address)) {
            free(subscriber->types);
            subscribers->count--;
            memmove(subscriber, subscriber + 1,
                    (size_t)(subscribers->count - i) * sizeof *subscriber);
            return;
        }
    }
}

void wend_osc_subscribers_add(OscSubscribers *subscribers, const Address *address,
                              const char *types)
{
    char *copy = strdup(types);
    if (!copy) {
        wend_osc_subscribers_refuse(subscribers, address, wend_status_text(WEND_ERROR_MEMORY));
        return;
    }
    wend_osc_subscribers_remove(subscribers, address);
    if (subscribers->count == MAX_SUBSCRIBERS) {
        const Address first = subscribers->subscribers[0].address;
        wend_osc_subscribers_refuse(subscribers, &first,
                                    "unsubscribed, to make room for a newer subscriber");
        wend_osc_subscribers_remove(subscribers, &first);
    }
    subscribers->subscribers[subscribers->count++] = (Subscriber){*address, copy};
}

void wend_osc_subscribers_prune(OscSubscribers *subscribers)
{
#ifdef __linux__
    Address closed = {.v6 = {0}};
    struct msghdr report = {.msg_name = &closed, .msg_namelen = sizeof closed};
    while (recvmsg(subscribers->socket, &report, MSG_ERRQUEUE) >= 0) {
        wend_osc_subscribers_remove(subscribers, &closed);
        report.msg_namelen = sizeof closed;
    }
#else
    (void)subscribers;
#endif
}

static void send_bytes(const OscSubscribers *subscribers, const Address *to, const void *bytes,
                       size_t size)
{
    // An ICMP report of a closed port fails the next send, whatever its destination.
    if (sendto(subscribers->socket, bytes, size, 0, &to->any, wend_address_size(to)) < 0) {
        sendto(subscribers->socket, bytes, size, 0, &to->any, wend_address_size(to));
    }
}

// The buffer is ours, since liblo does not check that it got one. Null if there is no memory.
static void *pack(lo_message message, const char *path, size_t *size)
{
    void *bytes = malloc(lo_message_length(message, path));
    return bytes ? lo_message_serialise(message, path, bytes, size) : NULL;
}

// Floats and strings are what every OSC program reads, and a field's type then never varies.
static bool add_field(lo_message message, const char *name, const json_t *value)
{
    if (json_is_null(value) || strcmp(name, "type") == 0) {
        return true;
    }
    if (lo_message_add_string(message, name) != 0) {
        return false;
    }
    if (json_is_string(value)) {
        return lo_message_add_string(message, json_string_value(value)) == 0;
    }
    return lo_message_add_float(message,
                                json_is_true(value) ? 1 : (float)json_number_value(value)) == 0;
}

// Null if there is no memory.
static void *serialise(json_t *event, const char *type, size_t *size)
{
    lo_message message = lo_message_new();
    if (!message) {
        return NULL;
    }
    bool whole = true;
    for (void *at = json_object_iter(event); at && whole; at = json_object_iter_next(event, at)) {
        whole = add_field(message, json_object_iter_key(at), json_object_iter_value(at));
    }
    char path[64];
    snprintf(path, sizeof path, "/wend/event/%s", type);
    void *bytes = whole ? pack(message, path, size) : NULL;
    lo_message_free(message);
    return bytes;
}

void wend_osc_subscribers_send(OscSubscribers *subscribers, const char *json, size_t length)
{
    json_t *event = subscribers->count ? json_loadb(json, length, 0, NULL) : NULL;
    if (!event) {
        return;
    }
    const char *type = json_string_value(json_object_get(event, "type"));
    char word[64];
    snprintf(word, sizeof word, " %s ", type);
    size_t size = 0;
    void *bytes = serialise(event, type, &size);
    for (int i = 0; bytes && i < subscribers->count; i++) {
        const Subscriber *subscriber = &subscribers->subscribers[i];
        if (!*subscriber->types || strstr(subscriber->types, word)) {
            send_bytes(subscribers, &subscriber->address, bytes, size);
        }
    }
    free(bytes);
    json_decref(event);
}

void wend_osc_subscribers_refuse(OscSubscribers *subscribers, const Address *address,
                                 const char *error)
{
    lo_message message = lo_message_new();
    if (!message) {
        return;
    }
    size_t size = 0;
    void *bytes =
        lo_message_add_string(message, error) == 0 ? pack(message, "/wend/error", &size) : NULL;
    if (bytes) {
        send_bytes(subscribers, address, bytes, size);
    }
    free(bytes);
    lo_message_free(message);
}

void wend_osc_subscribers_free(OscSubscribers *subscribers)
{
    for (int i = 0; i < subscribers->count; i++) {
        free(subscribers->subscribers[i].types);
    }
}
