// The rings of reusable numbers that pyxc/number_boxes.h describes.
#ifndef PYXC_BOX_RINGS_H
#define PYXC_BOX_RINGS_H

#include "pyxc/base.h"

enum { RING_SIZE = 16 };

typedef struct {
  unsigned int next;
  PyObject* boxes[RING_SIZE];
} box_ring;

PYXC_API PyObject* pyxc_replace_box(box_ring* ring, PyObject** place, PyObject* (*make_blank)(void));

// A box that only the ring refers to.
PYXC_INLINE PyObject* free_box(box_ring* ring, PyObject* (*make_blank)(void)) {
  PyObject** place = &ring->boxes[ring->next++ % RING_SIZE];
  return PYXC_LIKELY(*place && Py_REFCNT(*place) == 1) ? *place : pyxc_replace_box(ring, place, make_blank);
}

#endif
