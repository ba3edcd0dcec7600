#ifndef CLI_SERVE_SERVE_H
#define CLI_SERVE_SERVE_H

#include "arguments.h"

Exit serve_run(const Arguments *arguments, WendDiagnostics *diagnostics);

#endif
