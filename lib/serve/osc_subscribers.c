#include "osc_subscribers.h"

#include <jansson.h>
#include <lo/lo.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void osc_subscribers_init(OscSubscribers *subscribers, int socket)
{
    *subscribers = (OscSubscribers){.socket = socket};
#ifdef __linux__ // elsewhere, one that has gone keeps its place until that is needed
    const int on = 1;
    setsockopt(socket, IPPROTO_IP, IP_RECVERR, &on, sizeof on);
    setsockopt(socket, IPPROTO_IPV6, IPV6_RECVERR, &on, sizeof on);
#endif
}

void osc_subscribers_remove(OscSubscribers *subscribers, const Address *address)
{
    for (int i = 0; i < subscribers->count; i++) {
        Subscriber *subscriber = &subscribers->subscribers[i];
        if (address_same_host(&subscriber->address, address) &&
            address_port(&subscriber->address) == address_port(address)) {
            free(subscriber->types);
            subscribers->count--;
            memmove(subscriber, subscriber + 1,
                    (size_t)(subscribers->count - i) * sizeof *subscriber);
            return;
        }
    }
}

void osc_subscribers_add(OscSubscribers *subscribers, const Address *address, const char *types)
{
    osc_subscribers_remove(subscribers, address);
    if (subscribers->count == MAX_SUBSCRIBERS) {
        const Address first = subscribers->subscribers[0].address;
        osc_subscribers_refuse(subscribers, &first,
                               "unsubscribed, to make room for a newer subscriber");
        osc_subscribers_remove(subscribers, &first);
    }
    subscribers->subscribers[subscribers->count++] = (Subscriber){*address, checked(strdup(types))};
}

void osc_subscribers_prune(OscSubscribers *subscribers)
{
#ifdef __linux__
    Address closed = {.v6 = {0}};
    struct msghdr report = {.msg_name = &closed, .msg_namelen = sizeof closed};
    while (recvmsg(subscribers->socket, &report, MSG_ERRQUEUE) >= 0) {
        osc_subscribers_remove(subscribers, &closed);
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
    if (sendto(subscribers->socket, bytes, size, 0, &to->any, address_size(to)) < 0) {
        sendto(subscribers->socket, bytes, size, 0, &to->any, address_size(to));
    }
}

// Floats and strings are what every OSC program reads, and a field's type then never varies.
static void add_field(lo_message message, const char *name, const json_t *value)
{
    if (json_is_null(value) || strcmp(name, "type") == 0) {
        return;
    }
    lo_message_add_string(message, name);
    if (json_is_string(value)) {
        lo_message_add_string(message, json_string_value(value));
    } else {
        lo_message_add_float(message, json_is_true(value) ? 1 : (float)json_number_value(value));
    }
}

static void *serialise(json_t *event, const char *type, size_t *size)
{
    lo_message message = checked(lo_message_new());
    for (void *at = json_object_iter(event); at; at = json_object_iter_next(event, at)) {
        add_field(message, json_object_iter_key(at), json_object_iter_value(at));
    }
    char path[64];
    snprintf(path, sizeof path, "/wend/event/%s", type);
    void *bytes = checked(lo_message_serialise(message, path, NULL, size));
    lo_message_free(message);
    return bytes;
}

void osc_subscribers_send(OscSubscribers *subscribers, const char *json, size_t length)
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
    for (int i = 0; i < subscribers->count; i++) {
        const Subscriber *subscriber = &subscribers->subscribers[i];
        if (!*subscriber->types || strstr(subscriber->types, word)) {
            send_bytes(subscribers, &subscriber->address, bytes, size);
        }
    }
    free(bytes);
    json_decref(event);
}

void osc_subscribers_refuse(OscSubscribers *subscribers, const Address *address, const char *error)
{
    lo_message message = checked(lo_message_new());
    lo_message_add_string(message, error);
    size_t size = 0;
    void *bytes = checked(lo_message_serialise(message, "/wend/error", NULL, &size));
    send_bytes(subscribers, address, bytes, size);
    free(bytes);
    lo_message_free(message);
}

void osc_subscribers_free(OscSubscribers *subscribers)
{
    for (int i = 0; i < subscribers->count; i++) {
        free(subscribers->subscribers[i].types);
    }
}
