# <string>: strings of bytes, and numbers to and from them.

from libcpp._shapes cimport _Indexed, _RandomAccess, _Text

cdef extern from "<string>" namespace "std" nogil:
    const size_t npos "std::string::npos"

    cppclass string(_Text[string], _Indexed[char]):
        ctypedef char value_type

        cppclass iterator(_RandomAccess[iterator, char]):
            ptrdiff_t operator-(const const_iterator& other)
        cppclass const_iterator(_RandomAccess[const_iterator, const char]):
            const_iterator()
            const_iterator(iterator other)
        cppclass reverse_iterator(_RandomAccess[reverse_iterator, char]):
            iterator base()
            ptrdiff_t operator-(const const_reverse_iterator& other)
        cppclass const_reverse_iterator(_RandomAccess[const_reverse_iterator, const char]):
            const_reverse_iterator()
            const_reverse_iterator(reverse_iterator other)
            const_iterator base()

        const size_t npos

        string() except +
        string(const string& text) except +
        string(const string& text, size_t text_start, size_t text_count) except +
        string(const char* text) except +
        string(const char* text, size_t text_count) except +
        string(size_t repeats, char character) except +
        string(const string& text, size_t text_start) except +
        string[Iterator](Iterator first, Iterator last) except +

        const char* c_str()
        char* data()
        char& front()
        char& back()
        size_t capacity()
        void reserve(size_t count) except +
        void resize(size_t count, char fill=*) except +
        void shrink_to_fit() except +
        void clear()
        void push_back(char character) except +
        void pop_back()

        string& append(const string& text) except +
        string& append(const string& text, size_t text_start, size_t text_count) except +
        string& append(const char* text) except +
        string& append(const char* text, size_t text_count) except +
        string& append(size_t repeats, char character) except +
        string& assign(const string& text) except +
        string& assign(const string& text, size_t text_start, size_t text_count) except +
        string& assign(const char* text) except +
        string& assign(const char* text, size_t text_count) except +
        string& assign(size_t repeats, char character) except +
        string& insert(size_t start, const string& text) except +
        string& insert(size_t start, const string& text, size_t text_start, size_t text_count) except +
        string& insert(size_t start, const char* text) except +
        string& insert(size_t start, const char* text, size_t text_count) except +
        string& insert(size_t start, size_t repeats, char character) except +
        string& replace(size_t start, size_t count, const string& text) except +
        string& replace(size_t start, size_t count, const string& text, size_t text_start, size_t text_count) except +
        string& replace(size_t start, size_t count, const char* text) except +
        string& replace(size_t start, size_t count, const char* text, size_t text_count) except +
        string& replace(size_t start, size_t count, size_t repeats, char character) except +
        string& append[Iterator](Iterator first, Iterator last) except +
        string& assign[Iterator](Iterator first, Iterator last) except +
        string& replace(const_iterator first, const_iterator last, const string& text) except +
        string& replace(const_iterator first, const_iterator last, const char* text, size_t text_count) except +
        string& replace(const_iterator first, const_iterator last, size_t repeats, char character) except +
        string& replace[Iterator](const_iterator first, const_iterator last, Iterator begin, Iterator end) except +
        iterator insert(const_iterator position, char character) except +
        iterator insert(const_iterator position, size_t repeats, char character) except +
        iterator insert[Iterator](const_iterator position, Iterator first, Iterator last) except +
        string& erase(size_t start=*, size_t count=*) except +
        iterator erase(const_iterator position)
        iterator erase(const_iterator first, const_iterator last)

        string operator+(const string& text) except +
        string operator+(const char* text) except +
        string operator+(char character) except +
        string& operator+=(const string& text) except +
        string& operator+=(const char* text) except +
        string& operator+=(char character) except +
        string operator+(const char* text, const string& other) except +

    string to_string(int value) except +
    string to_string(unsigned int value) except +
    string to_string(long value) except +
    string to_string(unsigned long value) except +
    string to_string(long long value) except +
    string to_string(unsigned long long value) except +
    string to_string(float value) except +
    string to_string(double value) except +
    string to_string(long double value) except +

    int stoi(const string& text, size_t* used=*, int base=*) except +
    long stol(const string& text, size_t* used=*, int base=*) except +
    unsigned long stoul(const string& text, size_t* used=*, int base=*) except +
    long long stoll(const string& text, size_t* used=*, int base=*) except +
    unsigned long long stoull(const string& text, size_t* used=*, int base=*) except +
    float stof(const string& text, size_t* used=*) except +
    double stod(const string& text, size_t* used=*) except +
    long double stold(const string& text, size_t* used=*) except +
