"""
>>> [run(way, 0) for way in range(3)]
[(-1, 111), (7, 111), ('KeyError', 111)]
>>> run(2, 1), run(1, 2), run(2, 2)
((9, 111), ('ValueError', 111), ('ValueError', 111))
"""

cdef int steps

cdef int clauses(int way, int clause_way) except -2 nogil:
    global steps
    try:
        if way == 1:
            return 7
        if way == 2:
            raise KeyError
    finally:
        try:
            steps += 1
        finally:
            try:
                steps += 10
            finally:
                steps += 100
                if clause_way == 1:
                    return 9
                if clause_way == 2:
                    raise ValueError
    return -1

def run(int way, int clause_way):
    global steps
    cdef int result
    steps = 0
    try:
        with nogil:
            result = clauses(way, clause_way)
    except Exception as error:
        return type(error).__name__, steps
    return result, steps
