# The structs of objects and types, and the operations that apply to any object.

from libc.stdio cimport FILE

cdef extern from "Python.h":
    ctypedef struct PyTypeObject

    ctypedef struct PyObject:
        Py_ssize_t ob_refcnt
        PyTypeObject* ob_type

    ctypedef object (*newfunc)(type cls, PyObject* arguments, PyObject* keywords)
    ctypedef object (*allocfunc)(type cls, Py_ssize_t items)
    ctypedef int (*initproc)(object self, PyObject* arguments, PyObject* keywords) except -1
    ctypedef void (*destructor)(object self) noexcept
    ctypedef void (*freefunc)(void* memory) noexcept
    ctypedef object (*unaryfunc)(object)
    ctypedef object (*binaryfunc)(object, object)
    ctypedef object (*ternaryfunc)(object, object, object)
    ctypedef object (*reprfunc)(object self)
    ctypedef object (*richcmpfunc)(object self, object other, int op)
    ctypedef int (*inquiry)(object self) except -1
    ctypedef Py_ssize_t (*lenfunc)(object self) except -1
    ctypedef Py_hash_t (*hashfunc)(object self) except -1
    ctypedef object (*ssizeargfunc)(object self, Py_ssize_t index)
    ctypedef int (*ssizeobjargproc)(object self, Py_ssize_t index, object value) except -1
    ctypedef int (*objobjproc)(object, object) except -1
    ctypedef int (*objobjargproc)(object, object, object) except -1
    ctypedef object (*descrgetfunc)(object self, object instance, object owner)
    ctypedef int (*descrsetfunc)(object self, object instance, object value) except -1
    ctypedef int (*visitproc)(PyObject* member, void* argument) except -1
    ctypedef int (*traverseproc)(PyObject* self, visitproc visit, void* argument) except -1

    ctypedef struct PyTypeObject:
        const char *tp_name, *tp_doc
        Py_ssize_t tp_basicsize, tp_itemsize, tp_dictoffset, tp_weaklistoffset
        unsigned long tp_flags
        PyTypeObject* tp_base
        PyObject *tp_dict, *tp_bases, *tp_mro
        newfunc tp_new
        allocfunc tp_alloc
        initproc tp_init
        destructor tp_dealloc, tp_del, tp_finalize
        freefunc tp_free
        traverseproc tp_traverse
        inquiry tp_clear
        ternaryfunc tp_call
        hashfunc tp_hash
        reprfunc tp_repr, tp_str
        richcmpfunc tp_richcompare
        unaryfunc tp_iter, tp_iternext
        descrgetfunc tp_descr_get
        descrsetfunc tp_descr_set

    enum:
        Py_LT, Py_LE, Py_EQ, Py_NE, Py_GT, Py_GE, Py_PRINT_RAW
    const unsigned long Py_TPFLAGS_DEFAULT, Py_TPFLAGS_BASETYPE, Py_TPFLAGS_HEAPTYPE, Py_TPFLAGS_IMMUTABLETYPE
    const unsigned long Py_TPFLAGS_READY, Py_TPFLAGS_READYING, Py_TPFLAGS_HAVE_GC, Py_TPFLAGS_HAVE_FINALIZE
    const unsigned long Py_TPFLAGS_HAVE_VERSION_TAG, Py_TPFLAGS_VALID_VERSION_TAG, Py_TPFLAGS_IS_ABSTRACT
    const unsigned long Py_TPFLAGS_SEQUENCE, Py_TPFLAGS_MAPPING, Py_TPFLAGS_LONG_SUBCLASS, Py_TPFLAGS_LIST_SUBCLASS
    const unsigned long Py_TPFLAGS_TUPLE_SUBCLASS, Py_TPFLAGS_BYTES_SUBCLASS, Py_TPFLAGS_UNICODE_SUBCLASS
    const unsigned long Py_TPFLAGS_DICT_SUBCLASS, Py_TPFLAGS_BASE_EXC_SUBCLASS, Py_TPFLAGS_TYPE_SUBCLASS

    PyTypeObject* Py_TYPE(object value)
    Py_ssize_t Py_SIZE(object value)
    bint PyObject_TypeCheck(object value, PyTypeObject* cls)
    object PyObject_Type(object o)
    bint PyObject_IsInstance(object object_, object typeorclass) except -1
    bint PyObject_IsSubclass(object object_, object typeorclass) except -1

    bint PyObject_HasAttr(object, object)
    bint PyObject_HasAttrString(object, const char*)
    object PyObject_GetAttr(object, object)
    object PyObject_GetAttrString(object, const char*)
    int PyObject_SetAttr(object, object, object) except -1
    int PyObject_SetAttrString(object, const char*, object) except -1
    int PyObject_DelAttr(object value, object name) except -1
    int PyObject_DelAttrString(object value, const char* name) except -1
    object PyObject_GenericGetAttr(object, object)
    int PyObject_GenericSetAttr(object, object, object) except -1
    object PyObject_GenericGetDict(object, void*)
    object PyObject_Dir(object)

    object PyObject_RichCompare(object, object, int)
    bint PyObject_RichCompareBool(object, object, int) except -1
    bint PyObject_IsTrue(object) except -1
    bint PyObject_Not(object) except -1
    Py_hash_t PyObject_Hash(object) except -1
    object PyObject_Repr(object)
    object PyObject_ASCII(object)
    object PyObject_Str(object)
    object PyObject_Bytes(object)
    object PyObject_Format(object obj, object format_spec)
    int PyObject_Print(object, FILE*, int) except -1
    int PyObject_AsFileDescriptor(object) except -1

    bint PyCallable_Check(object)
    object PyObject_Call(object callable, object args, object kwargs)
    object PyObject_CallObject(object callable, object args)
    object PyObject_CallNoArgs(object func)
    object PyObject_CallOneArg(object func, object arg)
    object PyObject_CallFunction(object callable, const char* format, ...)
    object PyObject_CallMethod(object obj, const char* name, const char* format, ...)
    object PyObject_CallFunctionObjArgs(object callable, ...)
    object PyObject_CallMethodObjArgs(object obj, object name, ...)

    Py_ssize_t PyObject_Size(object o) except -1
    Py_ssize_t PyObject_Length(object o) except -1
    Py_ssize_t PyObject_LengthHint(object o, Py_ssize_t) except -1
    object PyObject_GetItem(object o, object key)
    int PyObject_SetItem(object o, object key, object v) except -1
    int PyObject_DelItem(object o, object key) except -1
    object PyObject_GetIter(object)

    void* PyObject_Malloc(size_t size)
    void* PyObject_Realloc(void* ptr, size_t new_size)
    void PyObject_Free(void* ptr)

cdef extern from "Python.h":
    const unsigned long Py_TPFLAGS_METHOD_DESCRIPTOR, Py_TPFLAGS_DISALLOW_INSTANTIATION, Py_TPFLAGS_HAVE_VECTORCALL
    const unsigned long Py_TPFLAGS_MANAGED_DICT, Py_TPFLAGS_MANAGED_WEAKREF, Py_TPFLAGS_ITEMS_AT_END

    ctypedef object (*PyCFunction)(object self, object arguments)
    ctypedef struct PyMethodDef:
        const char* ml_name
        PyCFunction ml_meth
        int ml_flags
        const char* ml_doc

    int PyObject_GenericSetDict(object owner, object value, void* context) except -1
