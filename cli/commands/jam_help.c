// The help of the two commands that take over the terminal. Their code is in jam/.
#include "commands.h"

#define BUILD_ADVICE "install ncurses, and build with -Djam=enabled"

const Subcommand jam_command = {
    .name = "jam",
    .operands = "SONG",
    .summary = "walk the paths or play the chart from the keyboard",
    .details = "Makes a game of a song. With paths, each tap in time takes a step along the map.\n"
               "With a chart, notes fall down lanes for you to hit. --auto shows how it goes.\n"
               "\n"
               "  space             tap                 Q W E R T ...  the lanes of a chart\n"
               "  arrows, 1-9, tab  pick the next path  [ ]            change the scale\n"
               "  t, backspace      turn round          - +            change the octave\n"
               "  enter             pause               esc            quit\n",
    .examples = "  wend jam examples/walk.yaml\n"
                "  wend jam examples/five-notes.yaml --seed random --record take.script\n"
                "  wend jam examples/five-notes.yaml --auto --port Minilogue\n",
    .groups = SHARED_GROUPS | GROUP_PORTS | GROUP_RECORD,
    .build_advice = BUILD_ADVICE,
#if HAVE_JAM
    .run = jam_run,
#endif
};

const Subcommand calibrate_command = {
    .name = "calibrate",
    .operands = "",
    .summary = "measure how late you tap, for jam to allow for",
    .details = "Plays a click, to which you tap space 16 times. How late you are, with the delays\n"
               "of your keyboard and loudspeakers, is stored in ~/.config/wend/offset (or under\n"
               "$XDG_CONFIG_HOME). Stray taps are ignored, and uneven ones change nothing.\n"
               "On a MIDI port the click is key 37 on channel 10.\n",
    .examples = "  wend calibrate\n"
                "  wend calibrate --port TR-8\n",
    .groups = GROUP_SOUND | GROUP_PORTS,
    .build_advice = BUILD_ADVICE,
#if HAVE_JAM
    .run = calibrate_run,
#endif
};
