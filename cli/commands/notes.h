#ifndef CLI_COMMANDS_NOTES_H
#define CLI_COMMANDS_NOTES_H

#include <wend/event.h>

// Whether `wend notes --json` lists it. The other events matter only while the music plays.
bool belongs_in_json(const WendEvent *event);

#endif
