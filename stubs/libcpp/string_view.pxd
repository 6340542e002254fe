# <string_view>: a view of bytes that something else owns (C++17).

from libcpp._shapes cimport _Indexed, _RandomAccess, _Text
from libcpp.string cimport string

cdef extern from "<string_view>" namespace "std" nogil:
    const size_t npos "std::string_view::npos"

    cppclass string_view(_Text[string_view], _Indexed[const char]):
        ctypedef char value_type

        cppclass iterator(_RandomAccess[iterator, const char]):
            ptrdiff_t operator-(const const_iterator& other)
        cppclass const_iterator(_RandomAccess[const_iterator, const char]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_RandomAccess[reverse_iterator, const char]):
            iterator base()
            ptrdiff_t operator-(const const_reverse_iterator& other)
        cppclass const_reverse_iterator(_RandomAccess[const_reverse_iterator, const char]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        const size_t npos

        string_view()
        string_view(const char* text)
        string_view(const char* text, size_t count)
        string_view(const string& text)

        const char* data()
        const char& front()
        const char& back()
        void remove_prefix(size_t count)
        void remove_suffix(size_t count)
