#include "bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "make-font: %s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fail("calloc", "out of memory");
    }
    return memory;
}

void put_bytes(Bytes *bytes, const void *data, size_t size)
{
    if (bytes->size + size >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->size + size) + 1;
        bytes->data = realloc(bytes->data, bytes->capacity);
        if (!bytes->data) {
            fail("realloc", "out of memory");
        }
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void put_u8(Bytes *bytes, uint32_t value)
{
    put_bytes(bytes, (unsigned char[]){value & 0xff}, 1);
}

void put_u16(Bytes *bytes, uint32_t value)
{
    put_bytes(bytes, (unsigned char[]){value & 0xff, (value >> 8) & 0xff}, 2);
}

void put_u32(Bytes *bytes, uint32_t value)
{
    put_u16(bytes, value);
    put_u16(bytes, value >> 16);
}

void put_zeros(Bytes *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_u8(bytes, 0);
    }
}

void free_bytes(Bytes *bytes)
{
    free(bytes->data);
    *bytes = (Bytes){0};
}
