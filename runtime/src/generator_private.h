// The machinery that generators, coroutines and asynchronous generators share; generated code does not see it.
#ifndef PYXC_GENERATOR_PRIVATE_H
#define PYXC_GENERATOR_PRIVATE_H

#include "function_private.h"
#include "pyxc/generator.h"

enum { PYXC_KIND_GENERATOR, PYXC_KIND_COROUTINE, PYXC_KIND_ASYNC_GENERATOR };

// Fills in what the three types share and readies the type; its own slots must be set already.
PYXC_API int pyxc_generator_prepare_type(PyTypeObject* type, const char* name, int kind);
PYXC_API void pyxc_generator_add_attributes(PyTypeObject* type, int kind);
PYXC_API PyObject* pyxc_generator_allocate(PyTypeObject* type, int kind, const pyxc_generator_spec* spec,
                                           PyObject* name, PyObject* qualified_name);

// Runs to the next yield (PYGEN_NEXT) or the end (PYGEN_RETURN), with a new reference in `result` for both. The
// signature is that of `am_send`.
PYXC_API PySendResult pyxc_generator_send(PyObject* generator, PyObject* value, PyObject** result);

// The same for an exception, given as the arguments of `throw()`. With `closes_delegate`, GeneratorExit closes a
// delegate and is not thrown into it.
PYXC_API PySendResult pyxc_generator_throw(PyObject* generator, PyObject* arguments, int closes_delegate,
                                           PyObject** result);

// What a method returns for such an outcome: a result becomes StopIteration. Takes over the reference.
PYXC_API PyObject* pyxc_generator_outcome(PySendResult status, PyObject* result);

PYXC_API PyObject* pyxc_generator_send_method(PyObject* generator, PyObject* value);
PYXC_API PyObject* pyxc_generator_throw_method(PyObject* generator, PyObject* arguments);
PYXC_API PyObject* pyxc_generator_close_method(PyObject* generator, PyObject* unused);

// Raises a new exception whose cause and context are the current one.
PYXC_API void pyxc_raise_from_current(PyObject* type, const char* format, ...);

#endif
