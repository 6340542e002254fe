// The whole interface of the runtime, which is all that generated code includes.
#ifndef PYXC_PYXC_H
#define PYXC_PYXC_H

#include "pyxc/base.h"

#include "pyxc/arguments.h"
#include "pyxc/arithmetic.h"
#include "pyxc/builtins.h"
#include "pyxc/calls.h"
#include "pyxc/classes.h"
#include "pyxc/conversions.h"
#include "pyxc/cpu.h"
#include "pyxc/displays.h"
#include "pyxc/exceptions.h"
#include "pyxc/extension.h"
#include "pyxc/function.h"
#include "pyxc/fused.h"
#include "pyxc/generator.h"
#include "pyxc/imports.h"
#include "pyxc/items.h"
#include "pyxc/iteration.h"
#include "pyxc/kernel_entries.h"
#include "pyxc/methods.h"
#include "pyxc/module.h"
#include "pyxc/ndarray.h"
#include "pyxc/numba.h"
#include "pyxc/operators.h"
#include "pyxc/optimisation.h"
#include "pyxc/ownership.h"
#include "pyxc/patterns.h"
#include "pyxc/slots.h"
#include "pyxc/statements.h"
#include "pyxc/threads.h"
#include "pyxc/traceback.h"
#include "pyxc/view.h"

#endif
