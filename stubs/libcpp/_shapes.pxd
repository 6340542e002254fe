# The members that iterators and containers have in common. No header has these classes: they are only bases to declare
# members through, and their names never reach the C++ compiler. `Self` is the class that derives from one.

from libcpp cimport bool
from libcpp.utility cimport pair

cdef extern from * nogil:
    cppclass _Equatable[Self]:
        bool operator==(const Self& other)
        bool operator!=(const Self& other)

    cppclass _Ordered[Self](_Equatable[Self]):
        bool operator<(const Self& other)
        bool operator<=(const Self& other)
        bool operator>(const Self& other)
        bool operator>=(const Self& other)

    cppclass _Forward[Self, Item]:
        Item& operator*()
        Self operator++()
        Self operator++(int)
        bool operator==[Other](const Other& other)
        bool operator!=[Other](const Other& other)

    cppclass _Bidirectional[Self, Item](_Forward[Self, Item]):
        Self operator--()
        Self operator--(int)

    cppclass _RandomAccess[Self, Item](_Bidirectional[Self, Item]):
        Item& operator[](ptrdiff_t offset)
        Self operator+(ptrdiff_t offset)
        Self operator-(ptrdiff_t offset)
        ptrdiff_t operator-(const Self& other)
        Self& operator+=(ptrdiff_t offset)
        Self& operator-=(ptrdiff_t offset)
        bool operator<[Other](const Other& other)
        bool operator<=[Other](const Other& other)
        bool operator>[Other](const Other& other)
        bool operator>=[Other](const Other& other)

    cppclass _Iterable[Self]:
        ctypedef size_t size_type
        ctypedef ptrdiff_t difference_type

        Self.iterator begin()
        Self.iterator end()
        Self.const_iterator begin() const
        Self.const_iterator end() const
        Self.const_iterator cbegin()
        Self.const_iterator cend()
        Self.const_iterator const_begin "cbegin"()
        Self.const_iterator const_end "cend"()
        bool empty()
        size_t max_size()
        void swap(Self& other)

    cppclass _Reversible[Self](_Ordered[Self]):
        Self.reverse_iterator rbegin()
        Self.reverse_iterator rend()
        Self.const_reverse_iterator rbegin() const
        Self.const_reverse_iterator rend() const
        Self.const_reverse_iterator crbegin()
        Self.const_reverse_iterator crend()
        Self.const_reverse_iterator const_rbegin "crbegin"()
        Self.const_reverse_iterator const_rend "crend"()

    cppclass _Sequence[Self, Item](_Iterable[Self], _Reversible[Self]):
        ctypedef Item value_type

        size_t size()
        Item& front()
        Item& back()
        void clear()
        void assign(size_t count, const Item& item) except +
        void assign[Iterator](Iterator first, Iterator last) except +
        void resize(size_t count) except +
        void resize(size_t count, const Item& item) except +
        void push_back(const Item& item) except +
        void pop_back()
        void emplace_back(...) except +
        Self.iterator emplace(Self.const_iterator position, ...) except +
        Self.iterator insert(Self.const_iterator position, const Item& item) except +
        Self.iterator insert(Self.const_iterator position, size_t count, const Item& item) except +
        Self.iterator insert[Iterator](Self.const_iterator position, Iterator first, Iterator last) except +
        Self.iterator erase(Self.const_iterator position) except +
        Self.iterator erase(Self.const_iterator first, Self.const_iterator last) except +

    cppclass _Indexed[Item]:
        Item& operator[](size_t index)
        Item& at(size_t index) except +

    cppclass _DoubleEnded[Item]:
        void push_front(const Item& item) except +
        void pop_front()
        void emplace_front(...) except +

    cppclass _Linked[Self, Item]:
        void merge(Self& other) except +
        void merge[Compare](Self& other, Compare compare) except +
        void remove(const Item& item) except +
        void remove_if[Predicate](Predicate predicate) except +
        void reverse()
        void sort() except +
        void sort[Compare](Compare compare) except +
        void unique() except +
        void unique[Predicate](Predicate predicate) except +

    # `Inserted` is what inserting one item gives.
    cppclass _Associative[Self, Key, Item, Inserted](_Iterable[Self]):
        ctypedef Key key_type
        ctypedef Item value_type

        size_t size()
        void clear()
        size_t count(const Key& key)
        bool contains(const Key& key)
        Self.iterator find(const Key& key)
        Self.const_iterator find(const Key& key) const
        Self.const_iterator const_find "find"(const Key& key)
        pair[Self.iterator, Self.iterator] equal_range(const Key& key)
        pair[Self.const_iterator, Self.const_iterator] const_equal_range "equal_range"(const Key& key)
        Inserted insert(const Item& item) except +
        Self.iterator insert(Self.const_iterator hint, const Item& item) except +
        void insert[Iterator](Iterator first, Iterator last) except +
        Inserted emplace(...) except +
        Self.iterator emplace_hint(Self.const_iterator hint, ...) except +
        size_t erase(const Key& key)
        Self.iterator const_erase "erase"(Self.const_iterator position)
        Self.iterator const_erase "erase"(Self.const_iterator first, Self.const_iterator last)
        Self.iterator erase(Self.const_iterator position)
        Self.iterator erase(Self.const_iterator first, Self.const_iterator last)
        void merge(Self& other) except +

    cppclass _Sorted[Self, Key](_Reversible[Self]):
        Self.iterator lower_bound(const Key& key)
        Self.const_iterator lower_bound(const Key& key) const
        Self.const_iterator const_lower_bound "lower_bound"(const Key& key)
        Self.iterator upper_bound(const Key& key)
        Self.const_iterator upper_bound(const Key& key) const
        Self.const_iterator const_upper_bound "upper_bound"(const Key& key)

    cppclass _Hashed[Self, Key](_Equatable[Self]):
        size_t bucket(const Key& key)
        size_t bucket_count()
        size_t bucket_size(size_t bucket)
        size_t max_bucket_count()
        float load_factor()
        float max_load_factor()
        void max_load_factor(float factor)
        void rehash(size_t buckets) except +
        void reserve(size_t count) except +

    cppclass _Mapping[Key, Value]:
        ctypedef Value mapped_type

        Value& operator[](const Key& key) except +
        Value& at(const Key& key) except +
        const Value& const_at "at"(const Key& key) except +

    cppclass _Adaptor[Self, Item]:
        bool empty()
        size_t size()
        void push(const Item& item) except +
        void emplace(...) except +
        void pop()
        void swap(Self& other)

    cppclass _Text[Self](_Iterable[Self], _Reversible[Self]):
        size_t size()
        size_t length()
        Self substr(size_t start=*, size_t count=*) except +
        size_t copy(char* target, size_t count, size_t start=*) except +
        int compare(const Self& other)
        int compare(const char* other)
        int compare(size_t start, size_t count, const Self& other) except +
        int compare(size_t start, size_t count, const char* other, size_t other_count=*) except +
        int compare(size_t start, size_t count, const Self& other, size_t other_start, size_t other_count) except +
        bool starts_with(const Self& part)
        bool starts_with(char part)
        bool ends_with(const Self& part)
        bool ends_with(char part)
        bool contains(const Self& part)
        bool contains(char part)
        size_t find(const Self& part, size_t start=*)
        size_t find(const char* part, size_t start, size_t count)
        size_t find(char part, size_t start=*)
        size_t rfind(const Self& part, size_t start=*)
        size_t rfind(const char* part, size_t start, size_t count)
        size_t rfind(char part, size_t start=*)
        size_t find_first_of(const Self& part, size_t start=*)
        size_t find_first_of(const char* part, size_t start, size_t count)
        size_t find_first_of(char part, size_t start=*)
        size_t find_first_not_of(const Self& part, size_t start=*)
        size_t find_first_not_of(const char* part, size_t start, size_t count)
        size_t find_first_not_of(char part, size_t start=*)
        size_t find_last_of(const Self& part, size_t start=*)
        size_t find_last_of(const char* part, size_t start, size_t count)
        size_t find_last_of(char part, size_t start=*)
        size_t find_last_not_of(const Self& part, size_t start=*)
        size_t find_last_not_of(const char* part, size_t start, size_t count)
        size_t find_last_not_of(char part, size_t start=*)
        bool operator==(const char* other)
        bool operator!=(const char* other)
        bool operator<(const char* other)
        bool operator<=(const char* other)
        bool operator>(const char* other)
        bool operator>=(const char* other)
