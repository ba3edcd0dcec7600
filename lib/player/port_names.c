#include "player/port_names.h"

#include "base/diagnostics.h"
#include "platform/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEVERAL "several MIDI ports match \"%s\"; give more of one of these names:"
#define NO_MATCH "no MIDI port matches \"%s\"; choose one of these ports, " NO_PORT_ADVICE ":"
#define NO_PORTS "no MIDI port matches \"%s\": there are no ports. Connect a synth, " NO_PORT_ADVICE
#define NO_INPUT "no MIDI input matches \"%s\"; choose one of these:"
#define NO_INPUTS "no MIDI input matches \"%s\": there are none. Connect the device first"

#define DIGITS "0123456789"

bool wend_port_names_add(PortNames *names, const char *text, MidiApi api)
{
    PortName *name = ARENA_NEW(&names->arena, PortName, 1);
    const char *copy = wend_arena_string(&names->arena, text, strlen(text));
    if (!name || !copy) {
        return false;
    }
    *name = (PortName){.text = copy, .api = api};
    *(names->last ? &names->last->next : &names->first) = name;
    names->last = name;
    return true;
}

void wend_port_names_free(PortNames *names)
{
    wend_arena_free(&names->arena);
    *names = (PortNames){0};
}

// Not tolower(), which follows the host's locale.
static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool starts_with(const char *text, const char *part)
{
    while (*part && lower(*text) == lower(*part)) {
        text++;
        part++;
    }
    return *part == '\0';
}

static bool contains(const char *text, const char *part)
{
    while (*text && !starts_with(text, part)) {
        text++;
    }
    return starts_with(text, part);
}

// The bridges are PipeWire's and a2jmidid's, which copy every port.
bool wend_port_names_is_mirror(const PortNames *names, const PortName *name)
{
    if (name->api != MIDI_API_JACK ||
        !(starts_with(name->text, "Midi-Bridge:") || starts_with(name->text, "a2j:"))) {
        return false;
    }
    const PortName *other = names->first;
    while (other && other->api != MIDI_API_ALSA) {
        other = other->next;
    }
    return other != NULL;
}

// The first name from `from` on that contains `part`, and is or is not a mirror; or null.
static const PortName *next_match(const PortNames *names, const PortName *from, const char *part,
                                  bool mirror)
{
    while (from &&
           !(contains(from->text, part) && wend_port_names_is_mirror(names, from) == mirror)) {
        from = from->next;
    }
    return from;
}

static const PortName *first_match(const PortNames *names, const char *part)
{
    const PortName *original = next_match(names, names->first, part, false);
    return original ? original : next_match(names, names->first, part, true);
}

static const PortName *match_after(const PortNames *names, const PortName *name, const char *part)
{
    return next_match(names, name->next, part, wend_port_names_is_mirror(names, name));
}

bool wend_port_names_match(const PortNames *names, const char *part)
{
    return first_match(names, part) != NULL;
}

// Reports the problem with `part`, followed by each name that matches `filter`.
static WendStatus refuse(const PortNames *names, const char *format, const char *part,
                         const char *filter, WendDiagnostics *diagnostics)
{
    MemoryFile memory;
    FILE *out = wend_memory_file_open(&memory);
    if (!out) {
        return wend_report_no_memory(diagnostics);
    }
    fprintf(out, format, part);
    for (const PortName *name = first_match(names, filter); name;
         name = match_after(names, name, filter)) {
        fprintf(out, "\n  %s", name->text);
    }
    char *text = wend_memory_file_close(&memory);
    const WendStatus status = text ? wend_report(diagnostics, WEND_ERROR_DEVICE, NULL, "%s", text)
                                   : wend_report_no_memory(diagnostics);
    free(text);
    return status;
}

static const PortName *find_whole(const PortNames *names, const char *text)
{
    const PortName *in_other_case = NULL;
    for (const PortName *name = names->first; name; name = name->next) {
        if (strcmp(name->text, text) == 0) {
            return name;
        }
        if (!in_other_case && starts_with(name->text, text) && starts_with(text, name->text)) {
            in_other_case = name;
        }
    }
    return in_other_case;
}

WendStatus wend_port_names_find(const PortNames *names, const char *part, const PortName **found,
                                WendDiagnostics *diagnostics)
{
    if (!part || *part == '\0') {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the name of the MIDI port is empty: give a part of it");
    }
    *found = find_whole(names, part);
    if (*found) {
        return WEND_OK;
    }
    *found = first_match(names, part);
    if (*found) {
        return match_after(names, *found, part) ? refuse(names, SEVERAL, part, part, diagnostics)
                                                : WEND_OK;
    }
    if (names->are_inputs) {
        return refuse(names, names->first ? NO_INPUT : NO_INPUTS, part, "", diagnostics);
    }
    return refuse(names, names->first ? NO_MATCH : NO_PORTS, part, "", diagnostics);
}

static const PortName *find_exact(const PortNames *names, const char *text, MidiApi api)
{
    const PortName *name = names->first;
    while (name && (name->api != api || strcmp(name->text, text) != 0)) {
        name = name->next;
    }
    return name;
}

bool wend_port_names_have(const PortNames *names, const char *text, MidiApi api)
{
    return find_exact(names, text, api) != NULL;
}

// Passes over a number that the system gave out: the 24 of ALSA's "Synth:MIDI 1 24:0" and of
// "a2j:Synth [24] (playback): MIDI 1" in JACK, or the place in the list that ends a Windows name.
// So are the process id in "FLUID Synth (812):Synth input port (812:0)", and the number in
// "Client-128", as ALSA calls a program that gives no name.
static const char *skip_serial(const char *at, MidiApi api)
{
    const size_t prefix = starts_with(at, "Client-") ? strlen("Client-") : strspn(at, " [(") > 0;
    const char *number = at + prefix;
    const char *end = number + strspn(number, DIGITS);
    if (number == at || end == number) {
        return at;
    }
    if (prefix > 1 || *at == '(') {
        const bool from_alsa = api == MIDI_API_ALSA || api == MIDI_API_JACK;
        return from_alsa && (*end == ')' || *end == ':') ? end : at;
    }
    if (api == MIDI_API_ALSA) {
        return *end == ':' && end[1 + strspn(end + 1, DIGITS)] == '\0' ? end : at;
    }
    if (api == MIDI_API_WINDOWS) {
        return *end == '\0' ? end : at;
    }
    return api == MIDI_API_JACK && *at == '[' && *end == ']' ? end : at;
}

static bool differ_in_serials_alone(const char *a, const char *b, MidiApi api)
{
    for (;; a++, b++) {
        a = skip_serial(a, api);
        b = skip_serial(b, api);
        if (*a != *b || *a == '\0') {
            return *a == *b;
        }
    }
}

const PortName *wend_port_names_recognise(const PortNames *now, const PortNames *before,
                                          const PortName *lost)
{
    const PortName *found = find_exact(now, lost->text, lost->api);
    for (const PortName *name = now->first; name && !found; name = name->next) {
        if (name->api == lost->api && differ_in_serials_alone(name->text, lost->text, lost->api) &&
            !find_exact(before, name->text, name->api)) {
            found = name;
        }
    }
    return found;
}
