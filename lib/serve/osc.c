#include "osc.h"

#include "osc_packet.h"
#include "reply.h"

#include <wend/player.h>

#include <poll.h>
#include <string.h>

enum {
    MAX_DATAGRAM = 1 << 16,
    PACKETS_AT_ONCE = 64, // so that a flood of them cannot keep events waiting
};

void osc_init(Osc *osc, LiveSong *live_song, int socket)
{
    *osc = (Osc){.live_song = live_song};
    osc_subscribers_init(&osc->subscribers, socket);
}

static double *free_slot(Osc *osc, double now)
{
    for (int i = 0; i < MAX_WAITING_BUNDLES; i++) {
        if (osc->bundles_due[i] < now) {
            return &osc->bundles_due[i];
        }
    }
    return NULL;
}

// A bundle's commands are taken all or none, like those of one HTTP request.
static void send_commands(Osc *osc, OscPacket *packet, double now)
{
    double *due = packet->delay > 0 ? free_slot(osc, now) : NULL;
    if (packet->delay > 0 && !due) {
        strbuf_add(&packet->error, "%d bundles are already waiting", MAX_WAITING_BUNDLES);
        return;
    }
    WendDiagnostics *diagnostics = checked(wend_diagnostics_new());
    const StrBuf *lines = due ? &packet->script : &packet->commands;
    const WendStatus status = live_song_send(osc->live_song, lines->bytes, now, diagnostics);
    if (status != WEND_OK) {
        // A line and a column would point into text that the sender never saw.
        const WendDiagnostic *error = strbuf_add_error(&packet->error, status, diagnostics);
        if (error && strcmp(error->file, "<command>") == 0) {
            strbuf_drop_front(&packet->error, packet->error.length - strlen(error->message));
        }
    } else if (due) {
        *due = now + packet->delay;
    }
    wend_diagnostics_free(diagnostics);
}

static void handle_packet(Osc *osc, const Address *sender, char *bytes, size_t length)
{
    // Answering our own kind of message could start two programs refusing each other for ever.
    if (strcmp(bytes, "/wend/error") == 0 || strncmp(bytes, "/wend/event/", 12) == 0) {
        return;
    }
    const double now = wend_now();
    OscPacket packet;
    osc_packet_read(&packet, osc->live_song, bytes, length);
    if (!packet.error.length && packet.commands.length) {
        send_commands(osc, &packet, now);
    }
    if (packet.error.length) {
        osc_subscribers_refuse(&osc->subscribers, sender, packet.error.bytes);
        if (now >= osc->quiet_until) { // many senders never read the answer
            osc->quiet_until = now + 1;
            say("refused over OSC: %s", packet.error.bytes);
        }
    } else if (packet.subscription == SUBSCRIPTION_BEGIN) {
        osc_subscribers_add(&osc->subscribers, sender, packet.types.bytes);
    } else if (packet.subscription == SUBSCRIPTION_END) {
        osc_subscribers_remove(&osc->subscribers, sender);
    }
    osc_packet_free(&packet);
}

void osc_serve(Osc *osc, int milliseconds)
{
    struct pollfd input = {.fd = osc->subscribers.socket, .events = POLLIN};
    for (int i = 0; i < PACKETS_AT_ONCE && poll(&input, 1, i ? 0 : milliseconds) > 0; i++) {
        if (input.revents & POLLERR) {
            osc_subscribers_prune(&osc->subscribers);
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
}

void osc_free(Osc *osc)
{
    osc_subscribers_free(&osc->subscribers);
}
