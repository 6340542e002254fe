// Calls that probably reach a function of the module `math`, on tagged numbers. Where the argument and the result are
// finite, that function gives just what the C library does.
#include <string.h>

#include "pyxc/calls.h"
#include "tagged_operands.h"

#define NAME_FUNCTION(name) #name,
static const char* const names[] = {PYXC_MATH_FUNCTIONS(NAME_FUNCTION)};
static const PyMethodDef* definitions[PYXC_MATH_COUNT];

static PYXC_COLD int learn_definition(PyCFunctionObject* callee, int function) {
  const PyModuleDef* module = callee->m_self && PyModule_Check(callee->m_self) ? PyModule_GetDef(callee->m_self) : NULL;
  if (!module || strcmp(module->m_name, "math") != 0 || strcmp(callee->m_ml->ml_name, names[function]) != 0) return 0;
  definitions[function] = callee->m_ml;
  return 1;
}

PYXC_INLINE int is_math_function(PyObject* callee, int function) {
  if (!PyCFunction_CheckExact(callee)) return 0;
  return ((PyCFunctionObject*)callee)->m_ml == definitions[function] ||
         learn_definition((PyCFunctionObject*)callee, function);
}

#define APPLY_FUNCTION(name) \
  case PYXC_MATH_##name: return name(argument);

PYXC_INLINE double apply_function(int function, double argument) {
  switch (function) {
    PYXC_MATH_FUNCTIONS(APPLY_FUNCTION)
    default: return NAN;
  }
}

PyObject* pyxc_tagged_call_math(PyObject* callee, PyObject* argument, int function, int mode) {
  const operand known = tagged_operand(argument);
  if (fits_double(known) && isfinite(as_double(known)) && is_math_function(callee, function)) {
    const double result = apply_function(function, as_double(known));
    const int gives_int = function == PYXC_MATH_floor || function == PYXC_MATH_ceil;
    if (gives_int ? fabs(result) < 0x1p61 : isfinite(result)) {
      return finish_quickly(callee, argument, mode,
                            gives_int ? PYXC_TAGGED((long long)result) : pyxc_tagged_from_real(result));
    }
  }
  return pyxc_apply_to_tagged(callee, argument, mode, pyxc_call1);
}

PyObject* pyxc_call_math(PyObject* callee, PyObject* argument, int function) {
  return pyxc_tagged_box(pyxc_tagged_call_math(callee, argument, function, 0));
}
