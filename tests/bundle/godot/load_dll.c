// Loads the extension as Godot for Windows does, and calls its entry point. Usage: load_dll DLL
#include <stdio.h>
#include <windows.h>

typedef struct Initialization {
    int level;
    void *user;
    void *initialize;
    void *deinitialize;
} Initialization;

typedef unsigned char (*EntryPoint)(void *(*find)(const char *), void *library, Initialization *);

static void *find(const char *name)
{
    return (void *)name; // the entry point only stores it
}

int main(int argc, char **argv)
{
    char path[MAX_PATH];
    if (argc != 2 || !GetFullPathNameA(argv[1], sizeof path, path, NULL)) {
        return 1;
    }
    HMODULE library = LoadLibraryExA(
        path, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    EntryPoint entry = library ? (EntryPoint)GetProcAddress(library, "wend_godot_init") : NULL;
    if (!entry) {
        printf("error %lu\n", GetLastError());
        return 1;
    }
    Initialization filled = {0};
    return !(entry(find, NULL, &filled) && filled.initialize && filled.deinitialize);
}
