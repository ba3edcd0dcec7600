// The two commands that take over the terminal. games.c describes them, with or without ncurses.
#ifndef JAM_GAMES_H
#define JAM_GAMES_H

#include "../arguments.h"

Exit jam_run(const Arguments *arguments, WendDiagnostics *diagnostics);
Exit calibrate_run(const Arguments *arguments, WendDiagnostics *diagnostics);

#endif
