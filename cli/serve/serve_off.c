// Stands in for this folder in a build without the service.
#include "serve.h"

Exit serve_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    (void)arguments;
    (void)diagnostics;
    return fail(EXIT_FAILED, "this build has no `wend serve`: install libmicrohttpd, jansson and "
                             "liblo, and build with -Dservice=enabled");
}
