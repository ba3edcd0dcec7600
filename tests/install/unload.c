// A host that loads the library as a plug-in, uses it, unloads it and lives on.
#include <wend/wend.h>

#include <dlfcn.h>
#include <string.h>
#include <time.h>

static void find(void *library, const char *name, void *function)
{
    const void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
}

int main(void)
{
    void *library = dlopen("libwend.so.0", RTLD_NOW);
    if (!library) {
        return 1;
    }
    WendStatus (*load)(const char *, WendFont **, WendDiagnostics *) = NULL;
    void (*release)(WendFont *) = NULL;
    find(library, "wend_font_load_file", (void *)&load);
    find(library, "wend_font_release", (void *)&release);

    WendFont *font = NULL;
    if (load("builtin", &font, NULL) != WEND_OK) {
        return 1;
    }
    release(font);
    dlclose(library);
    return nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
}
