// How a device says what went wrong. The first thread that fails fills this in, and the host raises it later.
#ifndef PYXC_DEVICE_FAULT_H
#define PYXC_DEVICE_FAULT_H

enum {
  PYXC_DEVICE_INDEX = 1,   // The first value is the axis.
  PYXC_DEVICE_ARITHMETIC,  // The first value is a PYXC_FAULT_*.
  PYXC_DEVICE_RAISED,      // Plus the index of one of the program's exceptions, whose format takes the values.
  PYXC_FAULT_VALUES = 6,
};

typedef struct {
  int kind;      // Zero until something fails.
  int position;  // As pyxc_traceback takes it.
  long values[PYXC_FAULT_VALUES];
} pyxc_device_fault;

// The first bytes of a block's shared memory, which barriers may use.
enum { PYXC_SHARED_RESERVED = 16 };

#endif
