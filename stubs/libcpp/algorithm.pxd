# <algorithm>: searching, changing and sorting ranges.

from libcpp cimport bool
from libcpp.utility cimport pair

cdef extern from "<algorithm>" namespace "std" nogil:
    bool all_of[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    bool all_of[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    bool any_of[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    bool any_of[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    bool none_of[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    bool none_of[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    bool is_partitioned[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    bool is_partitioned[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last,
            Predicate predicate) except +
    void for_each[Iter, Function](Iter first, Iter last, Function function) except +
    void for_each[Policy, Iter, Function](const Policy& policy, Iter first, Iter last, Function function) except +
    ptrdiff_t count[Iter, T](Iter first, Iter last, const T& value) except +
    ptrdiff_t count[Policy, Iter, T](const Policy& policy, Iter first, Iter last, const T& value) except +
    ptrdiff_t count_if[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    ptrdiff_t count_if[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last,
            Predicate predicate) except +
    Iter find[Iter, T](Iter first, Iter last, const T& value) except +
    Iter find[Policy, Iter, T](const Policy& policy, Iter first, Iter last, const T& value) except +
    Iter remove[Iter, T](Iter first, Iter last, const T& value) except +
    Iter remove[Policy, Iter, T](const Policy& policy, Iter first, Iter last, const T& value) except +
    Iter find_if[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter find_if[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    Iter find_if_not[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter find_if_not[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    Iter remove_if[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter remove_if[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    Iter partition[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter partition[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last, Predicate predicate) except +
    Iter stable_partition[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter stable_partition[Policy, Iter, Predicate](const Policy& policy, Iter first, Iter last,
            Predicate predicate) except +
    Iter partition_point[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter find_end[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter find_end[Policy, Iter, Iter2](const Policy& policy, Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter find_end[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Predicate predicate) except +
    Iter find_first_of[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter find_first_of[Policy, Iter, Iter2](const Policy& policy, Iter first, Iter last, Iter2 first2,
            Iter2 last2) except +
    Iter find_first_of[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Predicate predicate) except +
    Iter search[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter search[Policy, Iter, Iter2](const Policy& policy, Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter search[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2, Predicate predicate) except +
    Iter search_n[Iter, T](Iter first, Iter last, size_t count, const T& value) except +
    Iter search_n[Iter, T, Predicate](Iter first, Iter last, size_t count, const T& value, Predicate predicate) except +
    Iter adjacent_find[Iter](Iter first, Iter last) except +
    Iter adjacent_find[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter adjacent_find[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    Iter unique[Iter](Iter first, Iter last) except +
    Iter unique[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter unique[Iter, Predicate](Iter first, Iter last, Predicate predicate) except +
    pair[Iter, Iter2] mismatch[Iter, Iter2](Iter first, Iter last, Iter2 first2) except +
    pair[Iter, Iter2] mismatch[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2,
            Predicate predicate) except +
    pair[Iter, Iter2] mismatch[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Predicate predicate) except +
    bool equal[Iter, Iter2](Iter first, Iter last, Iter2 first2) except +
    bool equal[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Predicate predicate) except +
    bool equal[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2, Predicate predicate) except +
    bool is_permutation[Iter, Iter2](Iter first, Iter last, Iter2 first2) except +
    bool is_permutation[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Predicate predicate) except +
    bool is_permutation[Iter, Iter2, Predicate](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Predicate predicate) except +

    Out copy[Iter, Out](Iter first, Iter last, Out out) except +
    Out copy[Policy, Iter, Out](const Policy& policy, Iter first, Iter last, Out out) except +
    Out move[Iter, Out](Iter first, Iter last, Out out) except +
    Out move[Policy, Iter, Out](const Policy& policy, Iter first, Iter last, Out out) except +
    Out reverse_copy[Iter, Out](Iter first, Iter last, Out out) except +
    Out reverse_copy[Policy, Iter, Out](const Policy& policy, Iter first, Iter last, Out out) except +
    Out copy_backward[Iter, Out](Iter first, Iter last, Out out) except +
    Out move_backward[Iter, Out](Iter first, Iter last, Out out) except +
    Out copy_if[Iter, Out, Predicate](Iter first, Iter last, Out out, Predicate predicate) except +
    Out copy_if[Policy, Iter, Out, Predicate](const Policy& policy, Iter first, Iter last, Out out,
            Predicate predicate) except +
    Out remove_copy_if[Iter, Out, Predicate](Iter first, Iter last, Out out, Predicate predicate) except +
    Out remove_copy_if[Policy, Iter, Out, Predicate](const Policy& policy, Iter first, Iter last, Out out,
            Predicate predicate) except +
    Out copy_n[Iter, Out](Iter first, size_t count, Out out) except +
    Out copy_n[Policy, Iter, Out](const Policy& policy, Iter first, size_t count, Out out) except +
    Out remove_copy[Iter, Out, T](Iter first, Iter last, Out out, const T& value) except +
    Out replace_copy[Iter, Out, T](Iter first, Iter last, Out out, const T& old_value, const T& new_value) except +
    Out replace_copy_if[Iter, Out, Predicate, T](Iter first, Iter last, Out out, Predicate predicate,
            const T& value) except +
    Out unique_copy[Iter, Out](Iter first, Iter last, Out out) except +
    Out unique_copy[Iter, Out, Predicate](Iter first, Iter last, Out out, Predicate predicate) except +
    Out rotate_copy[Iter, Out](Iter first, Iter middle, Iter last, Out out) except +
    Out transform[Iter, Out, Function](Iter first, Iter last, Out out, Function function) except +
    Out transform[Policy, Iter, Out, Function](const Policy& policy, Iter first, Iter last, Out out,
            Function function) except +
    Out transform[Iter, Iter2, Out, Function](Iter first, Iter last, Iter2 first2, Out out, Function function) except +
    Out sample[Iter, Out, Generator](Iter first, Iter last, Out out, size_t count, Generator&& generator) except +
    pair[Out, Out2] partition_copy[Iter, Out, Out2, Predicate](Iter first, Iter last, Out out, Out2 out2,
            Predicate predicate) except +
    void fill[Iter, T](Iter first, Iter last, const T& value) except +
    void fill[Policy, Iter, T](const Policy& policy, Iter first, Iter last, const T& value) except +
    Iter fill_n[Iter, T](Iter first, size_t count, const T& value) except +
    void generate[Iter, Function](Iter first, Iter last, Function function) except +
    Iter generate_n[Iter, Function](Iter first, size_t count, Function function) except +
    void replace[Iter, T](Iter first, Iter last, const T& old_value, const T& new_value) except +
    void replace_if[Iter, Predicate, T](Iter first, Iter last, Predicate predicate, const T& value) except +
    void reverse[Iter](Iter first, Iter last) except +
    void reverse[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter rotate[Iter](Iter first, Iter middle, Iter last) except +
    void shuffle[Iter, Generator](Iter first, Iter last, Generator&& generator) except +
    void iter_swap[Iter, Iter2](Iter first, Iter2 first2) except +
    Iter2 swap_ranges[Iter, Iter2](Iter first, Iter last, Iter2 first2) except +

    void sort[Iter](Iter first, Iter last) except +
    void sort[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    void sort[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void sort[Policy, Iter, Compare](const Policy& policy, Iter first, Iter last, Compare compare) except +
    void stable_sort[Iter](Iter first, Iter last) except +
    void stable_sort[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    void stable_sort[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void stable_sort[Policy, Iter, Compare](const Policy& policy, Iter first, Iter last, Compare compare) except +
    void partial_sort[Iter](Iter first, Iter middle, Iter last) except +
    void partial_sort[Policy, Iter](const Policy& policy, Iter first, Iter middle, Iter last) except +
    void partial_sort[Iter, Compare](Iter first, Iter middle, Iter last, Compare compare) except +
    void partial_sort[Policy, Iter, Compare](const Policy& policy, Iter first, Iter middle, Iter last,
            Compare compare) except +
    void nth_element[Iter](Iter first, Iter middle, Iter last) except +
    void nth_element[Policy, Iter](const Policy& policy, Iter first, Iter middle, Iter last) except +
    void nth_element[Iter, Compare](Iter first, Iter middle, Iter last, Compare compare) except +
    void nth_element[Policy, Iter, Compare](const Policy& policy, Iter first, Iter middle, Iter last,
            Compare compare) except +
    Iter2 partial_sort_copy[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    Iter2 partial_sort_copy[Iter, Iter2, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Compare compare) except +
    bool is_sorted[Iter](Iter first, Iter last) except +
    bool is_sorted[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    bool is_sorted[Iter, Compare](Iter first, Iter last, Compare compare) except +
    bool is_sorted[Policy, Iter, Compare](const Policy& policy, Iter first, Iter last, Compare compare) except +
    bool is_heap[Iter](Iter first, Iter last) except +
    bool is_heap[Iter, Compare](Iter first, Iter last, Compare compare) except +
    bool next_permutation[Iter](Iter first, Iter last) except +
    bool next_permutation[Iter, Compare](Iter first, Iter last, Compare compare) except +
    bool prev_permutation[Iter](Iter first, Iter last) except +
    bool prev_permutation[Iter, Compare](Iter first, Iter last, Compare compare) except +
    Iter is_sorted_until[Iter](Iter first, Iter last) except +
    Iter is_sorted_until[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter is_sorted_until[Iter, Compare](Iter first, Iter last, Compare compare) except +
    Iter is_heap_until[Iter](Iter first, Iter last) except +
    Iter is_heap_until[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter is_heap_until[Iter, Compare](Iter first, Iter last, Compare compare) except +
    Iter min_element[Iter](Iter first, Iter last) except +
    Iter min_element[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter min_element[Iter, Compare](Iter first, Iter last, Compare compare) except +
    Iter max_element[Iter](Iter first, Iter last) except +
    Iter max_element[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    Iter max_element[Iter, Compare](Iter first, Iter last, Compare compare) except +
    pair[Iter, Iter] minmax_element[Iter](Iter first, Iter last) except +
    pair[Iter, Iter] minmax_element[Policy, Iter](const Policy& policy, Iter first, Iter last) except +
    pair[Iter, Iter] minmax_element[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void make_heap[Iter](Iter first, Iter last) except +
    void make_heap[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void push_heap[Iter](Iter first, Iter last) except +
    void push_heap[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void pop_heap[Iter](Iter first, Iter last) except +
    void pop_heap[Iter, Compare](Iter first, Iter last, Compare compare) except +
    void sort_heap[Iter](Iter first, Iter last) except +
    void sort_heap[Iter, Compare](Iter first, Iter last, Compare compare) except +

    Iter lower_bound[Iter, T](Iter first, Iter last, const T& value) except +
    Iter lower_bound[Iter, T, Compare](Iter first, Iter last, const T& value, Compare compare) except +
    Iter upper_bound[Iter, T](Iter first, Iter last, const T& value) except +
    Iter upper_bound[Iter, T, Compare](Iter first, Iter last, const T& value, Compare compare) except +
    bool binary_search[Iter, T](Iter first, Iter last, const T& value) except +
    bool binary_search[Iter, T, Compare](Iter first, Iter last, const T& value, Compare compare) except +
    pair[Iter, Iter] equal_range[Iter, T](Iter first, Iter last, const T& value) except +
    pair[Iter, Iter] equal_range[Iter, T, Compare](Iter first, Iter last, const T& value, Compare compare) except +
    bool includes[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    bool includes[Iter, Iter2, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Compare compare) except +
    bool lexicographical_compare[Iter, Iter2](Iter first, Iter last, Iter2 first2, Iter2 last2) except +
    bool lexicographical_compare[Iter, Iter2, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2,
            Compare compare) except +
    Out merge[Iter, Iter2, Out](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out) except +
    Out merge[Iter, Iter2, Out, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out,
            Compare compare) except +
    Out set_difference[Iter, Iter2, Out](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out) except +
    Out set_difference[Iter, Iter2, Out, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out,
            Compare compare) except +
    Out set_intersection[Iter, Iter2, Out](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out) except +
    Out set_intersection[Iter, Iter2, Out, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out,
            Compare compare) except +
    Out set_symmetric_difference[Iter, Iter2, Out](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out) except +
    Out set_symmetric_difference[Iter, Iter2, Out, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out,
            Compare compare) except +
    Out set_union[Iter, Iter2, Out](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out) except +
    Out set_union[Iter, Iter2, Out, Compare](Iter first, Iter last, Iter2 first2, Iter2 last2, Out out,
            Compare compare) except +
    void inplace_merge[Iter](Iter first, Iter middle, Iter last) except +
    void inplace_merge[Iter, Compare](Iter first, Iter middle, Iter last, Compare compare) except +

    T min[T](const T& a, const T& b) except +
    T min[T, Compare](const T& a, const T& b, Compare compare) except +
    T max[T](const T& a, const T& b) except +
    T max[T, Compare](const T& a, const T& b, Compare compare) except +
    pair[T, T] minmax[T](const T& a, const T& b) except +
    pair[T, T] minmax[T, Compare](const T& a, const T& b, Compare compare) except +
    T clamp[T](const T& value, const T& low, const T& high) except +
    T clamp[T, Compare](const T& value, const T& low, const T& high, Compare compare) except +
    void swap[T](T& a, T& b) except +
