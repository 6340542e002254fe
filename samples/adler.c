#include "adler.h"

uint32_t adler_update(uint32_t state, const unsigned char* data, size_t size) {
  uint32_t low = state & 0xFFFF;
  uint32_t high = state >> 16;
  for (size_t index = 0; index < size; ++index) {
    low = (low + data[index]) % 65521;
    high = (high + low) % 65521;
  }
  return high << 16 | low;
}
