// The built-in font for the web, where making it takes less time than downloading it would: the
// file hardly compresses. It stands in for the source that main.c writes. WebAssembly has one
// thread here, so there is no lock.
#include "font.h"

const unsigned char *wend_builtin_font(size_t *size);

const unsigned char *wend_builtin_font(size_t *size)
{
    static Bytes font;
    if (!font.data) {
        font = make_font();
    }
    *size = font.size;
    return font.data;
}
