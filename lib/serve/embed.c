// Run by the build: prints the files that it is given as the table that web_files.h declares.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int print_bytes(int number, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("static const unsigned char file%d[] = {\n", number);
    for (int byte; (byte = getc(file)) != EOF;) {
        printf(byte == '\n' ? "%d,\n" : "%d,", byte);
    }
    puts("};");
    const int status = ferror(file) ? EXIT_FAILURE : EXIT_SUCCESS;
    fclose(file);
    return status;
}

int main(int argc, char **argv)
{
    puts("#include \"web_files.h\"");
    for (int i = 1; i < argc; i++) {
        if (print_bytes(i, argv[i]) != EXIT_SUCCESS) {
            return EXIT_FAILURE;
        }
    }
    puts("const WebFile wend_web_files[] = {");
    for (int i = 1; i < argc; i++) {
        const char *slash = strrchr(argv[i], '/');
        printf("{\"%s\", file%d, sizeof file%d},\n", slash ? slash + 1 : argv[i], i, i);
    }
    puts("{0}};");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
