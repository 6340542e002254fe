# What the threads of a kernel on a grid can do, on the CPU (pyxc/device.h) and on devices (pyxc/device/*.h).

cdef extern from *:
    # The kernel's own arguments follow it.
    @launches
    @status
    int grid_launch "pyxc_launch_kernel"(const void* how, ctype kernel, ...) except -1 nogil

    # Each axis is a constant: 0, 1 or 2.
    @pure
    int grid_thread_index "pyxc_thread_index"(int axis) noexcept nogil

    @pure
    int grid_block_index "pyxc_block_index"(int axis) noexcept nogil

    @pure
    int grid_block_size "pyxc_block_size"(int axis) noexcept nogil

    @pure
    int grid_size "pyxc_grid_size"(int axis) noexcept nogil

    @barrier
    void grid_barrier "pyxc_barrier"() noexcept nogil

    @barrier
    int grid_barrier_count "pyxc_barrier_count"(int vote) noexcept nogil

    void grid_memory_fence "pyxc_memory_fence"() noexcept nogil

    # Each call in the source has its own memory, of this constant size. 0 gives what the launch asked for.
    @shared_block
    char* grid_shared_block "pyxc_shared_block"(long size) noexcept nogil

    # An array that nothing owns. The extents follow, and then the strides.
    ctype grid_array_at "pyxc_array_at"(ctype type, char* data, ...) noexcept nogil

    void grid_print "pyxc_device_print"(const char* format, ...) noexcept nogil

    # Each gives the old value.
    ctype atomic_add "pyxc_atomic_add"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_multiply "pyxc_atomic_multiply"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_and "pyxc_atomic_and"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_or "pyxc_atomic_or"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_xor "pyxc_atomic_xor"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_exchange "pyxc_atomic_exchange"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_min "pyxc_atomic_min"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_max "pyxc_atomic_max"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_nanmin "pyxc_atomic_nanmin"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_nanmax "pyxc_atomic_nanmax"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_increment "pyxc_atomic_increment"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_decrement "pyxc_atomic_decrement"(ctype type, void* address, ctype value) noexcept nogil
    ctype atomic_compare_exchange "pyxc_atomic_compare_exchange"(ctype type, void* address, ctype expected, ctype value) noexcept nogil
