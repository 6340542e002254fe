// The whole interface of the runtime, which is all that generated code includes.
#ifndef PYXC_PYXC_H
#define PYXC_PYXC_H

#include "pyxc/base.h"

#include "pyxc/arguments.h"
#include "pyxc/builtins.h"
#include "pyxc/conversions.h"
#include "pyxc/displays.h"
#include "pyxc/extension.h"
#include "pyxc/function.h"
#include "pyxc/generator.h"
#include "pyxc/items.h"
#include "pyxc/methods.h"
#include "pyxc/operators.h"
#include "pyxc/slots.h"
#include "pyxc/view.h"

#endif
