// All use of CPython's private functions and of struct fields that change between versions, in one part for each
// area of the runtime.
#ifndef PYXC_INTERNALS_H
#define PYXC_INTERNALS_H

#include "pyxc/base.h"
#include "pyxc/internals/builtins.h"
#include "pyxc/internals/functions.h"
#include "pyxc/internals/interpreter.h"
#include "pyxc/internals/objects.h"
#include "pyxc/internals/thread_state.h"
#include "pyxc/internals/threads.h"

#endif
