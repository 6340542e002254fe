# <memory>: smart pointers and allocators.

from libcpp cimport bool
from libcpp._shapes cimport _Ordered
from libcpp cimport nullptr, nullptr_t

cdef extern from "<memory>" namespace "std" nogil:
    cppclass allocator[T]:
        T* allocate(size_t count) except +
        void deallocate(T* items, size_t count)

    cppclass default_delete[T]:
        void operator()(T* pointer)

    cppclass unique_ptr[T, DELETER=*]:
        unique_ptr()
        unique_ptr(nullptr_t)
        unique_ptr(T* pointer)
        unique_ptr(T* pointer, DELETER deleter)
        unique_ptr[Other](unique_ptr[Other]&& other)

        T* get()
        T* release()
        void reset(T* pointer=*)
        void reset(nullptr_t)
        void swap(unique_ptr& other)
        DELETER& get_deleter()
        T& operator*()
        bool operator bool()
        bool operator==(const unique_ptr& other)
        bool operator!=(const unique_ptr& other)
        bool operator==(nullptr_t)
        bool operator!=(nullptr_t)
        unique_ptr& operator=(nullptr_t)

    cppclass shared_ptr[T](_Ordered[shared_ptr]):
        shared_ptr()
        shared_ptr(nullptr_t)
        shared_ptr(T* pointer) except +
        shared_ptr[Deleter](T* pointer, Deleter deleter) except +
        shared_ptr[Other](const shared_ptr[Other]& other)
        shared_ptr[Other](const shared_ptr[Other]& owner, T* pointer)
        shared_ptr[Other](const weak_ptr[Other]& other) except +
        shared_ptr[Other](unique_ptr[Other]&& other) except +

        T* get()
        void reset(T* pointer=*) except +
        void swap(shared_ptr& other)
        long use_count()
        bool unique()
        bool owner_before[Other](const Other& other)
        T& operator*()
        bool operator bool()
        bool operator==(nullptr_t)
        bool operator!=(nullptr_t)
        shared_ptr& operator=(nullptr_t)

    cppclass weak_ptr[T]:
        weak_ptr()
        weak_ptr[Other](const weak_ptr[Other]& other)
        weak_ptr[Other](const shared_ptr[Other]& other)

        shared_ptr[T] lock()
        bool expired()
        long use_count()
        void reset()
        void swap(weak_ptr& other)
        bool owner_before[Other](const Other& other)

    cppclass enable_shared_from_this[T]:
        shared_ptr[T] shared_from_this() except +

    unique_ptr[T] make_unique[T](...) except +
    shared_ptr[T] make_shared[T](...) except +
    shared_ptr[T] static_pointer_cast[T, Other](const shared_ptr[Other]& pointer)
    shared_ptr[T] dynamic_pointer_cast[T, Other](const shared_ptr[Other]& pointer)
    shared_ptr[T] const_pointer_cast[T, Other](const shared_ptr[Other]& pointer)
    shared_ptr[T] reinterpret_pointer_cast[T, Other](const shared_ptr[Other]& pointer)
