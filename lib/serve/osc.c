#include "osc.h"

#include <wend/player.h>

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DATAGRAM = 1 << 16,
    PACKETS_AT_ONCE = 64, // so that a flood of them cannot keep events waiting
};

Osc *wend_osc_new(LiveSong *live_song, int socket, const WendServiceOptions *options)
{
    Osc *osc = calloc(1, sizeof *osc);
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!osc || !c_locale || !wend_osc_sender_start(&osc->sender, live_song)) {
        if (c_locale) {
            freelocale(c_locale);
        }
        free(osc);
        return NULL;
    }
    osc->options = options;
    osc->c_locale = c_locale;
    wend_osc_subscribers_init(&osc->subscribers, socket);
    return osc;
}

// Holds a slot for a bundle that is not yet due, or refuses it.
static void take_slot(Osc *osc, OscRequest *request)
{
    OscPacket *packet = &request->packet;
    const int count = MAX_WAITING_BUNDLES + (packet->stops ? MAX_WAITING_STOPS : 0);
    for (int i = 0; i < count; i++) {
        if (osc->bundles_due[i] < request->came_at) {
            request->slot = &osc->bundles_due[i];
            *request->slot = request->came_at + packet->delay;
            return;
        }
    }
    wend_string_add(&packet->error, "%d bundles are already waiting", count);
}

static void refuse(Osc *osc, const OscRequest *request)
{
    const OscPacket *packet = &request->packet;
    const char *error =
        packet->error.failed ? wend_status_text(WEND_ERROR_MEMORY) : packet->error.bytes;
    if (request->slot && *request->slot == request->came_at + packet->delay) { // it is still ours
        *request->slot = 0;
    }
    wend_osc_subscribers_refuse(&osc->subscribers, &request->from, error);
    if (osc->options->on_osc_error && wend_now() >= osc->quiet_until) {
        osc->quiet_until = wend_now() + 1;
        osc->options->on_osc_error(osc->options->user, error);
    }
}

static void finish(Osc *osc, OscRequest *request)
{
    OscPacket *packet = &request->packet;
    if (wend_osc_packet_is_refused(packet)) {
        refuse(osc, request);
    } else if (packet->subscription == SUBSCRIPTION_BEGIN) {
        wend_osc_subscribers_add(&osc->subscribers, &request->from, packet->types.bytes);
    } else if (packet->subscription == SUBSCRIPTION_END) {
        wend_osc_subscribers_remove(&osc->subscribers, &request->from);
    }
    wend_osc_packet_free(packet);
}

static void handle_packet(Osc *osc, const Address *sender, char *bytes, size_t length)
{
    // Answering our own kind of message could start two programs refusing each other for ever.
    if (strcmp(bytes, "/wend/error") == 0 || strncmp(bytes, "/wend/event/", 12) == 0) {
        return;
    }
    OscRequest request = {.from = *sender, .came_at = wend_now()};
    OscPacket *packet = &request.packet;
    locale_t hosts = uselocale(osc->c_locale);
    wend_osc_packet_read(packet, osc->sender.live_song, bytes, length);
    uselocale(hosts);
    if (!wend_osc_packet_is_refused(packet) && packet->delay > 0) {
        take_slot(osc, &request);
    }
    if (wend_osc_packet_is_refused(packet) || !packet->commands.length ||
        wend_osc_sender_send(&osc->sender, &request)) {
        finish(osc, &request);
    }
}

void wend_osc_serve(Osc *osc, int milliseconds)
{
    struct pollfd input = {.fd = osc->subscribers.socket, .events = POLLIN};
    for (int i = 0; i < PACKETS_AT_ONCE && poll(&input, 1, i ? 0 : milliseconds) > 0; i++) {
        if (input.revents & POLLERR) {
            wend_osc_subscribers_prune(&osc->subscribers);
        }
        char bytes[MAX_DATAGRAM + 1];
        Address sender = {.v6 = {0}};
        socklen_t size = sizeof sender;
        const ssize_t length = recvfrom(input.fd, bytes, MAX_DATAGRAM, 0, &sender.any, &size);
        if (length > 0) {
            bytes[length] = '\0';
            handle_packet(osc, &sender, bytes, (size_t)length);
        }
    }
    for (OscRequest request; wend_osc_sender_take(&osc->sender, &request);) {
        finish(osc, &request);
    }
}

void wend_osc_free(Osc *osc)
{
    if (osc) {
        wend_osc_sender_stop(&osc->sender);
        wend_osc_subscribers_free(&osc->subscribers);
        freelocale(osc->c_locale);
        free(osc);
    }
}
