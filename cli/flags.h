// The one table of flags, from which they are parsed, explained and recorded.
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

typedef enum FlagId {
    FLAG_TUNE,
    FLAG_THEME,
    FLAG_CHOOSE,
    FLAG_LEAP,
    FLAG_LIKE,
    FLAG_SCALE,
    FLAG_OCTAVE,
    FLAG_TEMPO,
    FLAG_BPM,
    FLAG_SWING,
    FLAG_DIRECTION,
    FLAG_RATE,
    FLAG_GATE,
    FLAG_INSTRUMENT,
    FLAG_CHANNEL,
    FLAG_SEED,
    FLAG_REPEAT,
    FLAG_BARS,
    FLAG_LOOP,
    FLAG_SCRIPT,
    FLAG_SET,
    FLAG_SOLO,
    FLAG_GO,
    FLAG_AUTO,
    FLAG_SOUNDFONT,
    FLAG_SAMPLE_RATE,
    FLAG_OUTPUT,
    FLAG_STEMS,
    FLAG_BUSES,
    FLAG_SEAMLESS,
    FLAG_QUANTIZE,
    FLAG_FORCE,
    FLAG_PORT,
    FLAG_VIRTUAL,
    FLAG_IN,
    FLAG_CLOCK_OUT,
    FLAG_CLOCK_IN,
    FLAG_CLOCK_JOIN,
    FLAG_INPUTS,
    FLAG_RECORD,
    FLAG_WATCH,
    FLAG_HTTP,
    FLAG_OSC,
    FLAG_NO_AUDIO,
    FLAG_WORKERS,
    FLAG_LISTEN,
    FLAG_TOKEN,
    FLAG_OSC_LISTEN,
    FLAG_ALLOW_ORIGIN,
    FLAG_JSON,
    FLAG_STEPS,
    FLAG_HELP,
    FLAG_COUNT,
} FlagId;

// A command takes whole groups.
typedef enum FlagGroup {
    GROUP_MUSIC = 1 << 0,
    GROUP_LENGTH = 1 << 1,
    GROUP_COMMANDS = 1 << 2,
    GROUP_SOUND = 1 << 3,
    GROUP_FILES = 1 << 4,
    GROUP_IMPORT = 1 << 16,
    GROUP_PORT = 1 << 5,
    GROUP_RECORD = 1 << 6,
    GROUP_JSON = 1 << 7,
    GROUP_STEPS = 1 << 8,
    GROUP_HELP = 1 << 9,
    GROUP_WATCH = 1 << 10,
    GROUP_SERVICE = 1 << 15,
    GROUP_MIDI = 1 << 11,
    GROUP_INPUTS = 1 << 12,
    GROUP_COMPOSE = 1 << 20,
    GROUP_PORTS = GROUP_PORT | GROUP_MIDI,
    SHARED_GROUPS = GROUP_MUSIC | GROUP_LENGTH | GROUP_COMMANDS | GROUP_SOUND,
} FlagGroup;

typedef struct Flag {
    unsigned group; // FlagGroup bits
    char letter;    // of its short form, or 0
    const char *name;
    const char *value; // what to call it in help, or null if it takes none
    const char *help;
} Flag;

extern const Flag flags[FLAG_COUNT];

#endif
