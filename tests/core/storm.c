// No call here has two rolls among its arguments: compilers differ in which they make first.
#include "storm.h"

#include "base/macros.h"
#include "base/random.h"

#include <check.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int roll(Rng *rng, int count)
{
    *rng = wend_hash(*rng, 0);
    return (int)wend_random_below(*rng, (uint32_t)count);
}

void add(Draft *draft, const char *format, ...)
{
    const size_t room = sizeof draft->text - draft->length;
    va_list values;
    va_start(values, format);
    const size_t length = (size_t)vsnprintf(draft->text + draft->length, room, format, values);
    va_end(values);
    if (length >= room) {
        ck_abort_msg("the draft is full");
    }
    draft->length += length;
}

static void add_note(Draft *draft, Rng *rng, Chances chances)
{
    add(draft, "%d", roll(rng, 15) - 7);
    add(draft, "%s", PICK(rng, "", "", "", "#", "+9", "+10+C2", ">", "v40", "*2", "*3"));
    add(draft, "%s", chances == CHANCY ? PICK(rng, "", "", "?", "?80", "?2:3", "?!1:2") : "");
    if (chances == CHANCY && roll(rng, 3) == 0) {
        add(draft, "%s",
            PICK(rng, "g30", "g250", "t20", "t-12.5", "t-90", "t100", "c74=90", "c1=5c11=9", "~",
                 "g80!2", "@2"));
    }
}

static void add_row(Draft *draft, Rng *rng, Chances chances, int slots, int depth)
{
    for (int slot = 0; slot < slots; slot++) {
        const int kind = roll(rng, 8);
        add(draft, "%s", slot ? " " : "");
        if (kind == 0 && depth < 2) {
            add(draft, "(");
            add_row(draft, rng, chances, 2 + roll(rng, 2), depth + 1);
            add(draft, ")");
        } else if (kind == 4 && chances == CHANCY && roll(rng, 2)) {
            add(draft, "%s", PICK(rng, "<0 2>", "<1t-30 (2 3) .>", "<0 <4 5+7>>g50", "0..2", "Eb"));
        } else if (kind <= 3) {
            add(draft, "%s", kind > 1 && slot > 0 ? "_" : ".");
        } else {
            add_note(draft, rng, chances);
        }
    }
}

void add_steps(Draft *draft, Rng *rng, Chances chances)
{
    add_row(draft, rng, chances, 1 + roll(rng, 8), 0);
}

// Each # in the form is random steps, and each <a|b> is one of its choices.
static void fill_in(Draft *draft, Rng *rng, const char *form)
{
    for (; *form; form++) {
        if (*form == '#') {
            add_steps(draft, rng, CHANCY);
        } else if (*form == '<') {
            const char *end = strchr(form, '>');
            int choices = 1;
            for (const char *at = form; at < end; at++) {
                choices += *at == '|';
            }
            for (int skipped = roll(rng, choices); skipped > 0; skipped--) {
                form = strchr(form + 1, '|');
            }
            add(draft, "%.*s", (int)strcspn(form + 1, "|>"), form + 1);
            form = end;
        } else {
            add(draft, "%c", *form);
        }
    }
}

#define WAY "<forward|reverse|pingpong|random>"
#define SYNC "<now|1/8|beat|bar|2 bars>"
#define OVER "<|| over 1/8| over 1 bar| over 700ms>"

static void add_all_but_tracks(Draft *draft, Rng *rng)
{
    add(draft, "seed: %d\n", roll(rng, 1000));
    fill_in(
        draft, rng,
        "tempo: <120|97.3|180>\n"
        "meter: <4/4|3/4|7/8>\n"
        "swing: <50|66|58 at 1/8>\n"
        "chords: {steps: <0 5 3|keys|I _ (iv V7/ii bVI) 2|Am (F E7/B) Dsus4|auto>, every: <bar|3 "
        "beats>}\n"
        "params: {on: true, n: {start: 2, range: 1..5}, hit: {start: false, hold: 1.3s}}\n"
        "judge: {grid: <1/4|1/8>, levels: [1, 3], idle: <bar|2s>}\n"
        "walker: {moves: <tap|1/4|1/8>}\n"
        "paths:\n"
        "  ab: {from: a, to: b, steps: '#'}\n"
        "  bc: {from: b, to: c, steps: '#'}\n"
        "  ca: {from: c, to: a, steps: '#'}\n"
        "  xy: {from: x, to: y, steps: '#'}\n"
        "  yz: {from: y, to: z, length: 5}\n"
        "sections:\n"
        "  intro: {bars: 1, when: <true|false>}\n"
        "  fight: {when: hit, sync: " SYNC ", <lead_in: fill|bars: 1|restart: false>,\n"
        "          <meter: 5/8|tempo: 150|scale: E minor>}\n"
        "  rise: {when: <n != 2|previous == fight|seconds in 3..4|bar is 2:3>, sync: " SYNC ",\n"
        "         <lead_in: sting|meter: 3/4|tempo: {between: 90..130, every: 2 bars}>}\n"
        "  calm: {<chords: 1 4|chords: auto|sync: beat><}|}|, bars: 2}\nform: calm intro calm "
        "loop>\n"
        "<|mix: {bars: [1, 2]}|mix: {bars: [1, 3], lead_in: fill}>\n"
        "cues:\n"
        "  fill: {<drums: {snare: x.xx}|clips: {a: {drums: {snare: x.xx}}, b: {drums: {kick: x.}, "
        "weight: 2}, c: {drums: {clap: xx.}, when: on}}>,\n"
        "         duck: 0.5, pauses: <true|true|false>}\n"
        "  sting: {steps: '#', rate: 1/8, pauses: <true|false>, reverb: <0|0.6>,\n"
        "          trigger: <hit|n == 3>, sync: " SYNC "}\n"
        "  <ending|outro>: {<choose: 0 2 4|tune: march, form: A>, phrase: 1 bar}\n");
}

void add_song(Draft *draft, Rng *rng)
{
    add_all_but_tracks(draft, rng);
    fill_in(
        draft, rng,
        "tracks:\n"
        "  air: {<steps: 0|tune: jig|tune: pop, energy: n, phrase: 1 bar|tune: pop, theme: 0 4 2, "
        "humanize: 20ms|tune: ambient, repeats: 2, form: A B, phrase: 2 bars, when: on>}\n"
        "  band: {<steps: .|tune: pop, part: drums|tune: pop, part: chords, swing: 60|tune: waltz, "
        "part: bass>}\n"
        "  lead: {steps: '#', direction: " WAY ", gate: <0.3|1|2.5>, follow: <chords|tones|bass>, "
        "voicing: <root|close>}\n"
        "  arp: {steps: '#', rhythm: <3 of 8|X.xx.|x(xo)x@2xt-20>, rate: 1/8, when: on or hit, "
        "sync: " SYNC "}\n"
        "  pad:\n"
        "    {steps: '#', rate: 1/2, fade: <none|bar|1s|{in: beat, out: 2s}|{in: bar}|{out: 1s}>,\n"
        "     thru: <true|scale|false>, bus: <music|pads>,\n"
        "     <|echo: {time: 1/8}, |echo: {time: 70ms, feedback: 0.8}, "
        ">sync: " SYNC ",\n"
        "     <||volume: {between: 1..-9dB, every: 3 beats}, |pan: {param: n, between: 1..-1}, >\n"
        "     <||cc: {bend: {between: -1..1, every: bar, shape: random}}, >\n"
        "     when: <n in 2..4|level != 1|'n not in [1, 3]'|seconds in 1.5..9>}\n"
        "  kit: {drums: {kick: 3 of 8, snare: '<....X|o.x*3x?hit.Xt-25>'}, <length: 1 "
        "bar|humanize: 9ms|swing: 62|gate: 1>,\n"
        "        when: <on|n != 3>, sync: " SYNC "}\n"
        "  pool:\n"
        "    {fade: <none|beat|2 bars|{in: 1s, out: beat}>, silence: <0|0.3>, pick: <loop|order>, "
        "sync: " SYNC ",\n"
        "     <humanize: 15ms|swing: 58|length: 3 beats|velocity: 9..99|gate: 0.9>,\n"
        "     volume: n, cc: {<74|91>: n, 64: 127 . 0},\n"
        "     clips: {a: {steps: '#'}, b: {steps: '#', when: on},\n"
        "             c: {choose: 0 2 4, phrase: 1 bar, repeats: 1, when: section != calm}}}\n"
        "  walk: {walk: true, <humanize: 20ms|swing: 70|velocity: 60..99>,\n"
        "         when: not hit, sync: " SYNC ", octaves: {shifts: 0 1}}\n");
}

void add_command(Draft *draft, Rng *rng)
{
    static const char *const forms[] = {
        "set <on|hit> <true|false>",
        ("set n <1|2|3|9>" OVER),
        "transpose <all|lead|walk> <0|2|-7>",
        "pulse <on|hit>",
        "cue <fill|sting>",
        "go <a|b|c|ab|ca> <a|b|c|bc><|| loop>",
        "<turn|move>",
        "at <ab|bc|ca|ca|xy> <0|0.4|1>",
        "tap<| ago 30ms| ago 1/8>",
        "tap",
        "auto <on|off>",
        "scale <D dorian|Eb blues|C 0 7>",
        "chord <Bb7|V|2|Dm9/G|off|off>",
        ("tempo <70|133.7|240>" OVER),
        "octave <lead|pad|walk> <-1|4|9>",
        ("direction <lead|arp|pad|kit> " WAY),
        "steps <lead|arp|pad|pool> #",
        "<mute|unmute|unmute> <lead|arp|pad|kit|walk|pool|sting>",
        "solo <off|off|off|lead|walk|arp kit pool|+ pad|- lead arp>",
        ("volume <all|lead|pad> <0|0.5|1|-6dB>" OVER),
        ("trim <all|music|cues|bus pads|lead> <0|0.5|1|-6dB>" OVER),
        "<pause|resume>",
        "resume",
        "seek <0|2.5|3:1|1.7s|1000|calm|rise>",
    };
    fill_in(draft, rng, forms[roll(rng, COUNT_OF(forms))]);
}

// A save holds neither keys nor a recording that is under way, so only scripts have these.
static void add_keyboard_command(Draft *draft, Rng *rng)
{
    static const char *const forms[] = {
        "key <0|60|61|64|127> <1|90|127><|| ago 30ms| ago -1/8>",
        "key <48|60|64|67> 100",
        "key <60|61|64|all> off",
        "control <64 127|64 0|bend 1|bend 0|1 64|pressure 9>",
        "record <lead|pad|air> <1 beat|1 bar|3 beats|2 bars>",
    };
    fill_in(draft, rng, forms[roll(rng, COUNT_OF(forms))]);
}

void add_script(Draft *draft, Rng *rng, int count)
{
    for (int i = 0; i < count; i++) {
        add(draft, "%d", roll(rng, 32));
        fill_in(draft, rng, "<|||.5|.37|.0001|01ms> ");
        fill_in(draft, rng, "<||||||||||||next bar |next 1/8 |next 2 bars >");
        (roll(rng, 4) ? add_command : add_keyboard_command)(draft, rng);
        add(draft, "\n");
    }
    fill_in(draft, rng, "33 <stop|end|end now|end beat over 1s>\n");
}
