# <numeric>: sums, scans and number theory.

cdef extern from "<numeric>" namespace "std" nogil:
    void iota[Iter, T](Iter first, Iter last, T initial) except +
    T accumulate[Iter, T](Iter first, Iter last, T initial) except +
    T accumulate[Iter, T, Function](Iter first, Iter last, T initial, Function function) except +
    T reduce[Iter, T](Iter first, Iter last, T initial) except +
    T reduce[Policy, Iter, T](const Policy& policy, Iter first, Iter last, T initial) except +
    T reduce[Iter, T, Function](Iter first, Iter last, T initial, Function function) except +
    T reduce[Policy, Iter, T, Function](const Policy& policy, Iter first, Iter last, T initial,
            Function function) except +
    T inner_product[Iter, Iter2, T](Iter first, Iter last, Iter2 first2, T initial) except +
    T inner_product[Iter, Iter2, T, Function, Function2](Iter first, Iter last, Iter2 first2, T initial,
            Function function, Function2 function2) except +
    T transform_reduce[Iter, Iter2, T](Iter first, Iter last, Iter2 first2, T initial) except +
    T transform_reduce[Policy, Iter, Iter2, T](const Policy& policy, Iter first, Iter last, Iter2 first2,
            T initial) except +
    T transform_reduce[Iter, Iter2, T, Function, Function2](Iter first, Iter last, Iter2 first2, T initial,
            Function function, Function2 function2) except +
    T transform_reduce[Policy, Iter, Iter2, T, Function, Function2](const Policy& policy, Iter first, Iter last,
            Iter2 first2, T initial, Function function, Function2 function2) except +
    T transform_reduce[Iter, T, Function, Function2](Iter first, Iter last, T initial, Function function,
            Function2 function2) except +
    T transform_reduce[Policy, Iter, T, Function, Function2](const Policy& policy, Iter first, Iter last, T initial,
            Function function, Function2 function2) except +
    Out adjacent_difference[Iter, Out](Iter first, Iter last, Out out) except +
    Out adjacent_difference[Iter, Out, Function](Iter first, Iter last, Out out, Function function) except +
    Out partial_sum[Iter, Out](Iter first, Iter last, Out out) except +
    Out partial_sum[Iter, Out, Function](Iter first, Iter last, Out out, Function function) except +
    Out inclusive_scan[Iter, Out](Iter first, Iter last, Out out) except +
    Out inclusive_scan[Policy, Iter, Out](const Policy& policy, Iter first, Iter last, Out out) except +
    Out inclusive_scan[Iter, Out, Function](Iter first, Iter last, Out out, Function function) except +
    Out inclusive_scan[Policy, Iter, Out, Function](const Policy& policy, Iter first, Iter last, Out out,
            Function function) except +
    Out inclusive_scan[Iter, Out, Function, T](Iter first, Iter last, Out out, Function function, T initial) except +
    Out inclusive_scan[Policy, Iter, Out, Function, T](const Policy& policy, Iter first, Iter last, Out out,
            Function function, T initial) except +
    Out exclusive_scan[Iter, Out, T](Iter first, Iter last, Out out, T initial) except +
    Out exclusive_scan[Policy, Iter, Out, T](const Policy& policy, Iter first, Iter last, Out out, T initial) except +
    Out exclusive_scan[Iter, Out, T, Function](Iter first, Iter last, Out out, T initial, Function function) except +
    Out exclusive_scan[Policy, Iter, Out, T, Function](const Policy& policy, Iter first, Iter last, Out out,
            T initial, Function function) except +
    Out transform_inclusive_scan[Iter, Out, Function, Function2](Iter first, Iter last, Out out, Function function,
            Function2 function2) except +
    Out transform_inclusive_scan[Policy, Iter, Out, Function, Function2](const Policy& policy, Iter first, Iter last,
            Out out, Function function, Function2 function2) except +
    Out transform_inclusive_scan[Iter, Out, Function, Function2, T](Iter first, Iter last, Out out, Function function,
            Function2 function2, T initial) except +
    Out transform_inclusive_scan[Policy, Iter, Out, Function, Function2, T](const Policy& policy, Iter first,
            Iter last, Out out, Function function, Function2 function2, T initial) except +
    Out transform_exclusive_scan[Iter, Out, T, Function, Function2](Iter first, Iter last, Out out, T initial,
            Function function, Function2 function2) except +
    Out transform_exclusive_scan[Policy, Iter, Out, T, Function, Function2](const Policy& policy, Iter first,
            Iter last, Out out, T initial, Function function, Function2 function2) except +

    T gcd[T](T a, T b)
    T lcm[T](T a, T b)
    T midpoint[T](T a, T b)
