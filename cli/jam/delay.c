#include "delay.h"

#include "../strbuf.h"

#include <stdlib.h>
#include <string.h>

typedef struct Delayed {
    struct Delayed *next;
    WendEvent event;
    char text[];
} Delayed;

void delay_add(Delay *delay, const WendEvent *event)
{
    const size_t size = event->text ? strlen(event->text) + 1 : 0;
    Delayed *copy = checked(calloc(1, sizeof *copy + size));
    copy->event = *event;
    copy->event.text = event->text ? memcpy(copy->text, event->text, size) : NULL;
    *(delay->first ? &delay->last->next : &delay->first) = copy;
    delay->last = copy;
}

const WendEvent *delay_take(Delay *delay, double seconds)
{
    free(delay->taken);
    delay->taken = delay->first && delay->first->event.seconds <= seconds ? delay->first : NULL;
    if (!delay->taken) {
        return NULL;
    }
    delay->first = delay->taken->next;
    return &delay->taken->event;
}
