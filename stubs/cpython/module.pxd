# Modules and importing.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    bint PyModule_Check(object value)
    bint PyModule_CheckExact(object value)
    object PyModule_New(const char* name)
    object PyModule_NewObject(object name)
    PyObject* PyModule_GetDict(object) except NULL
    const char* PyModule_GetName(object) except NULL
    object PyModule_GetNameObject(object)
    object PyModule_GetFilenameObject(object)
    void* PyModule_GetState(object)
    int PyModule_AddObjectRef(object mod, const char* name, object value) except -1
    int PyModule_AddIntConstant(object, const char*, long) except -1
    int PyModule_AddStringConstant(object, const char*, const char*) except -1
    # Steals a reference to `value` if it succeeds.
    int PyModule_AddObject(object module, const char* name, object value) except -1

    object PyImport_Import(object name)
    object PyImport_ImportModule(const char* name)
    object PyImport_ImportModuleLevel(const char* name, object globals, object locals, object fromlist, int level)
    object PyImport_ImportModuleLevelObject(object name, object globals, object locals, object fromlist, int level)
    object PyImport_ReloadModule(object m)
    PyObject* PyImport_AddModule(const char* name) except NULL
    object PyImport_ExecCodeModule(const char* name, object co)
    PyObject* PyImport_GetModuleDict() except NULL
    long PyImport_GetMagicNumber() except -1
    object PyImport_ImportModuleEx(const char* name, object globals, object locals, object from_list)
