// The help of `wend serve`. Its code is in ../serve.c.
#include "commands.h"

const Subcommand serve_command = {
    .name = "serve",
    .operands = "[SONG]",
    .summary = "play it under HTTP and OSC control, with a mixer page",
    .details = "Plays the song and prints the addresses of its mixer page, its HTTP routes and\n"
               "its OSC port. With no song it serves POST /render and the page's audition panel.\n"
               "It answers this machine alone unless told otherwise, and runs until SIGTERM,\n"
               "Ctrl-C or the song's end. GET /openapi.json describes the routes.\n",
    .examples = "  wend serve examples/club.yaml --watch\n"
                "  curl localhost:7440/command -d \"set intensity 4\"\n"
                "  oscsend 127.0.0.1 7441 /wend/cue s shotgun\n"
                "  curl localhost:7440/render -d '{\"steps\": \"3 2 3 0 1 2\"}' -o tune.mid\n",
    .groups = SHARED_GROUPS | GROUP_PORTS | GROUP_RECORD | GROUP_WATCH | GROUP_SERVICE,
    .files = WEND_FILES_BESIDE,
    .build_advice = "install libmicrohttpd, jansson and liblo, and build with -Dservice=enabled",
#if HAVE_SERVICE
    .run = serve_run,
#endif
};
