# Starting and stopping the interpreter, and what it knows of its build.

cdef extern from "Python.h":
    void Py_Initialize()
    void Py_InitializeEx(int)
    bint Py_IsInitialized()
    void Py_Finalize()
    int Py_FinalizeEx()
    int Py_AtExit(void (*func)() noexcept)
    void Py_Exit(int)

    const char* Py_GetVersion()
    const char* Py_GetPlatform()
    const char* Py_GetCompiler()
    const char* Py_GetBuildInfo()
    const char* Py_GetCopyright()

    ctypedef void (*PyOS_sighandler_t)(int number) noexcept
    PyOS_sighandler_t PyOS_getsig(int number)
    PyOS_sighandler_t PyOS_setsig(int number, PyOS_sighandler_t handler)
