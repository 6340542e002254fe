# <atomic>: values that threads can share.

from libcpp cimport bool

cdef extern from "<atomic>" namespace "std" nogil:
    enum memory_order:
        memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release
        memory_order_acq_rel, memory_order_seq_cst

    cppclass atomic[T]:
        atomic()
        atomic(T value)

        bool is_lock_free()
        T load(memory_order order=*)
        void store(T value, memory_order order=*)
        T exchange(T value, memory_order order=*)
        T fetch_add(T value, memory_order order=*)
        T fetch_sub(T value, memory_order order=*)
        T fetch_and(T value, memory_order order=*)
        T fetch_or(T value, memory_order order=*)
        T fetch_xor(T value, memory_order order=*)
        bool compare_exchange_weak(T& expected, T value, memory_order success=*, memory_order failure=*)
        bool compare_exchange_strong(T& expected, T value, memory_order success=*, memory_order failure=*)
        T operator=(T value)
        T operator+=(T value)
        T operator-=(T value)
        T operator&=(T value)
        T operator|=(T value)
        T operator^=(T value)
        T operator++()
        T operator++(int)
        T operator--()
        T operator--(int)
        bool operator==(T value)
        bool operator!=(T value)
        bool operator<(T value)
        bool operator<=(T value)
        bool operator>(T value)
        bool operator>=(T value)
        bool operator bool()

    void atomic_thread_fence(memory_order order)
