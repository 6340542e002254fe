# The iterator protocol.

cdef extern from "Python.h":
    """
    /* An object result cannot be NULL without an exception, so the end is reported as next() reports it. */
    static inline PyObject* pyxc_next_or_stop(PyObject* iterator) {
      PyObject* item = PyIter_Next(iterator);
      if (item == NULL && !PyErr_Occurred()) PyErr_SetNone(PyExc_StopIteration);
      return item;
    }
    """
    bint PyIter_Check(object value)
    object PyIter_Next "pyxc_next_or_stop"(object iterator)
