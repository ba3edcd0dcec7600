#include "osc_sender.h"

#include "errors.h"
#include "thread.h"

#include <wend/player.h>

#include <poll.h>
#include <string.h>

// Most songs load in this time, and the commands that follow them then keep their order.
#define QUICK_LOAD_SECONDS 0.03

// A bundle's commands are taken all or none, like those of one HTTP request.
static WendStatus send_now(LiveSong *live_song, OscRequest *request)
{
    OscPacket *packet = &request->packet;
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    const StringBuilder *lines = request->slot ? &packet->script : &packet->commands;
    const WendStatus status =
        wend_live_song_send(live_song, lines->bytes, request->came_at, diagnostics);
    const WendDiagnostic *error = wend_error_first(diagnostics);
    if (error && strcmp(error->file, "<command>") == 0) {
        // A line and a column would point into text that the sender never saw.
        wend_string_add(&packet->error, "%s", error->message);
    } else if (status != WEND_OK) {
        wend_error_format(&packet->error, status, diagnostics);
    }
    wend_diagnostics_free(diagnostics);
    return status;
}

static void *send_queue(void *user)
{
    OscSender *sender = user;
    pthread_mutex_lock(&sender->lock);
    while (!sender->closing) {
        if (sender->sent == sender->queued) {
            pthread_cond_wait(&sender->changed, &sender->lock);
            continue;
        }
        OscRequest *request = &sender->requests[sender->sent % MAX_WAITING_LOADS];
        pthread_mutex_unlock(&sender->lock);
        send_now(sender->live_song, request);
        pthread_mutex_lock(&sender->lock);
        sender->sent++;
    }
    pthread_mutex_unlock(&sender->lock);
    return NULL;
}

bool wend_osc_sender_start(OscSender *sender, LiveSong *live_song)
{
    *sender = (OscSender){.live_song = live_song};
    pthread_mutex_init(&sender->lock, NULL);
    pthread_cond_init(&sender->changed, NULL);
    if (wend_service_thread_start(&sender->thread, send_queue, sender)) {
        return true;
    }
    pthread_cond_destroy(&sender->changed);
    pthread_mutex_destroy(&sender->lock);
    return false;
}

static void enqueue(OscSender *sender, const OscRequest *request)
{
    pthread_mutex_lock(&sender->lock);
    sender->requests[sender->queued++ % MAX_WAITING_LOADS] = *request;
    pthread_cond_signal(&sender->changed);
    pthread_mutex_unlock(&sender->lock);
}

static bool is_loading(OscSender *sender)
{
    pthread_mutex_lock(&sender->lock);
    const bool loading = sender->sent < sender->queued;
    pthread_mutex_unlock(&sender->lock);
    return loading;
}

bool wend_osc_sender_send(OscSender *sender, OscRequest *request)
{
    OscPacket *packet = &request->packet;
    const uint64_t waiting = sender->queued - sender->taken; // which only this thread changes
    if (packet->loads && waiting == MAX_WAITING_LOADS) {
        wend_string_add(&packet->error, "%d loads are already waiting", MAX_WAITING_LOADS);
        return true;
    }
    if (packet->loads && waiting == 0) {
        sender->in_order_until = wend_now() + QUICK_LOAD_SECONDS;
    } else if (!packet->loads) {
        while (!packet->stops && wend_now() < sender->in_order_until && is_loading(sender)) {
            poll(NULL, 0, 1);
        }
        // What the playing song refuses may be meant for the one that is loading, so it is tried
        // again after that. Half of the ring is kept for loads.
        const WendStatus status = send_now(sender->live_song, request);
        if (status != WEND_ERROR_INPUT || waiting == 0 || waiting >= MAX_WAITING_LOADS / 2) {
            return true;
        }
        wend_string_clear(&packet->error);
    }
    enqueue(sender, request);
    return false;
}

bool wend_osc_sender_take(OscSender *sender, OscRequest *request)
{
    pthread_mutex_lock(&sender->lock);
    const bool any = sender->taken < sender->sent;
    if (any) {
        *request = sender->requests[sender->taken++ % MAX_WAITING_LOADS];
    }
    pthread_mutex_unlock(&sender->lock);
    return any;
}

void wend_osc_sender_stop(OscSender *sender)
{
    pthread_mutex_lock(&sender->lock);
    sender->closing = true;
    pthread_cond_signal(&sender->changed);
    pthread_mutex_unlock(&sender->lock);
    pthread_join(sender->thread, NULL);
    while (sender->taken < sender->queued) {
        wend_osc_packet_free(&sender->requests[sender->taken++ % MAX_WAITING_LOADS].packet);
    }
    pthread_cond_destroy(&sender->changed);
    pthread_mutex_destroy(&sender->lock);
}
