// Why a section, clip or cue was chosen, in words.
#include "base/decimal.h"
#include "base/text_buffer.h"

#include <wend/event.h>

static void put_part(TextBuffer *out, const char *before, const char *text, const char *after)
{
    put(out, out->length ? "; " : "");
    put(out, before);
    put(out, text);
    put(out, after);
}

static const char *occasion_for_clip(WendReason reason)
{
    switch (reason) {
    case WEND_REASON_CONDITION:
        return "the last clip stopped holding";
    case WEND_REASON_ENDED:
        return "the last clip ended";
    case WEND_REASON_MIX:
        return "a new mix";
    default:
        return "the track starts";
    }
}

static void explain_clip(TextBuffer *out, const WendEvent *event)
{
    const WendChoice *choice = &event->choice;
    if (choice->reason == WEND_REASON_LEFT) {
        put_part(out, "", choice->when ? choice->when : "no clip's condition",
                 choice->when ? " no longer holds" : " holds");
        return;
    }
    put(out, occasion_for_clip(choice->reason));
    if (choice->when) {
        put_part(out, "", choice->when, " holds");
    }
    if (choice->chance < 1) {
        put_part(out, "drawn with a chance of ",
                 wend_decimal(100 * choice->chance, choice->chance < 0.01 ? 2 : 0).text, "%");
    }
}

static void explain_section(TextBuffer *out, const WendChoice *choice)
{
    if (choice->reason == WEND_REASON_ENDED) {
        put(out, "the last section's bars are over");
    }
    if (choice->when) {
        put_part(out, "", choice->when, " holds");
    } else if (choice->reason == WEND_REASON_FALLBACK) {
        put(out, "no section holds, and this is the last");
    } else {
        put_part(out, "", "no section before it holds", "");
    }
}

static void explain_cue(TextBuffer *out, const WendChoice *choice)
{
    if (choice->when) {
        put_part(out, "", choice->when, " turned true");
    } else if (choice->reason == WEND_REASON_LEAD_IN) {
        put(out, "a lead-in: it ends as the next section or mix begins");
    } else {
        put(out, choice->reason == WEND_REASON_ENDING ? "the song is ending" : "a cue command");
    }
}

size_t wend_event_explain(const WendEvent *event, char *buffer, size_t size)
{
    TextBuffer out = output_to(buffer, size);
    if (event->type == WEND_EVENT_CLIP) {
        explain_clip(&out, event);
    } else if (event->type == WEND_EVENT_SECTION) {
        explain_section(&out, &event->choice);
    } else if (event->type == WEND_EVENT_CUE) {
        explain_cue(&out, &event->choice);
    }
    return out.length;
}
