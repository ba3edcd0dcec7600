// A growing run of little-endian bytes.
#ifndef SOUNDFONTS_BYTES_H
#define SOUNDFONTS_BYTES_H

#include <stddef.h>
#include <stdint.h>

typedef struct Bytes {
    unsigned char *data;
    size_t size;
    size_t capacity;
} Bytes;

void put_bytes(Bytes *bytes, const void *data, size_t size);
void put_u8(Bytes *bytes, uint32_t value);
void put_u16(Bytes *bytes, uint32_t value);
void put_u32(Bytes *bytes, uint32_t value);
void put_zeros(Bytes *bytes, size_t count);
void free_bytes(Bytes *bytes);

// Ends the program: all that a build step can do about a failure is to say so.
_Noreturn void fail(const char *subject, const char *problem);

// Zeroed memory, or the end of the program.
void *allocate(size_t count, size_t size);

#endif
