// The layouts that DLPack's specification fixes.
#ifndef PYXC_DLPACK_H
#define PYXC_DLPACK_H

#include <stdint.h>

typedef struct {
  char* data;
  int32_t device_type, device_number;
  int32_t axes;
  uint8_t type_code, bits;
  uint16_t lanes;
  const int64_t* shape;
  const int64_t* strides;  // In elements; null for C order.
  uint64_t byte_offset;
} dlpack_tensor;

typedef struct {
  uint32_t major_version, minor_version;
  void* context;
  void (*deleter)(void*);
  uint64_t flags;
  dlpack_tensor tensor;
} dlpack_versioned;

typedef struct {
  dlpack_tensor tensor;
  void* context;
  void (*deleter)(void*);
} dlpack_unversioned;

enum { DLPACK_CPU = 1, DLPACK_PINNED = 3, DLPACK_READ_ONLY = 1, DLPACK_COPIED = 2 };

#endif
