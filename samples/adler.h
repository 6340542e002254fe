#ifndef ADLER_H
#define ADLER_H

#include <stddef.h>
#include <stdint.h>

// Continues an Adler-32 checksum, which starts at 1.
uint32_t adler_update(uint32_t state, const unsigned char* data, size_t size);

#endif
