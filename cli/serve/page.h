// The files of the mixer page. They are the page's own business, not part of the API.
#ifndef CLI_SERVE_PAGE_H
#define CLI_SERVE_PAGE_H

#include "reply.h"

#define PAGE_FOLDER "/page/"

Reply page_file(const char *name);

#endif
