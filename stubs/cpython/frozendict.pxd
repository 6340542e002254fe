# Frozen dicts. Before Python 3.15 a dict stands in for one.

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030F0000
    #define PyFrozenDict_Check(op) PyDict_Check(op)
    #define PyFrozenDict_CheckExact(op) PyDict_CheckExact(op)
    #define PyAnyDict_Check(op) PyDict_Check(op)
    #define PyAnyDict_CheckExact(op) PyDict_CheckExact(op)
    #define PyFrozenDict_New(items) PyObject_CallFunctionObjArgs((PyObject*)&PyDict_Type, items, NULL)
    #endif
    #define pyxc_empty_frozen_dict() PyFrozenDict_New((PyObject*)NULL)
    """
    bint PyFrozenDict_Check(object op)
    bint PyFrozenDict_CheckExact(object op)
    bint PyAnyDict_Check(object op)
    bint PyAnyDict_CheckExact(object op)
    object PyFrozenDict_New(object items)
    object PyFrozenDict_NewEmpty "pyxc_empty_frozen_dict"()
