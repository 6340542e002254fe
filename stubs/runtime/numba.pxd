# pyxc's own interface for Numba code; see pyxc/numba.h.

cdef extern from *:
    # As `import_module`, for "numba" and the modules beneath it. A tuple, even an empty one, gives the last of them.
    object import_numba "pyxc_import_numba"(object name, object from_list)

    # The same, having added what is beneath "numba.cuda".
    object import_devices "pyxc_import_devices"(object name, object from_list)

    # The same, for "taichi" and the modules beneath it.
    object import_taichi "pyxc_import_taichi"(object name, object from_list)
