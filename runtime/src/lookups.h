// Small look-ups that the runtime's statements share.
#ifndef PYXC_LOOKUPS_H
#define PYXC_LOOKUPS_H

#include "pyxc/base.h"

PYXC_API PyObject* pyxc_intern_forever(const char* text);

// A borrowed, interned str for a literal, made at its first use.
#define PYXC_INTERNED(text)                                                    \
  ({                                                                           \
    static PyObject* interned;                                                 \
    PYXC_LIKELY(interned) ? interned : (interned = pyxc_intern_forever(text)); \
  })

// A missing attribute gives NULL without an exception.
PYXC_API PyObject* pyxc_attribute_if_any(PyObject* object, PyObject* name);

// Takes the raised exception, with its traceback attached; and raises one so taken, consuming it.
PYXC_API PyObject* pyxc_take_raised(void);
PYXC_API void pyxc_restore_raised(PyObject* exception);

#endif
