"""When references are taken and dropped. Each `Noisy` object logs its own death."""
log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(f"~{self.name}")


def logged(function, *arguments):
    log.clear()
    try:
        function(*arguments)
    except ZeroDivisionError:
        pass
    return " ".join(log)


def temporaries_and_locals():
    """
    >>> logged(temporaries_and_locals)
    '~temporary one ~first two ~second'
    """
    local = Noisy("first")
    Noisy("temporary").name
    log.append("one")
    local = Noisy("second")
    log.append("two")


def failure_midway(divisor):
    """
    >>> logged(failure_midway, 0)
    '~b ~a handled'
    """
    try:
        return Noisy("a"), Noisy("b"), 1 // divisor
    except ZeroDivisionError:
        log.append("handled")


def rebound_while_in_use():
    """
    >>> logged(rebound_while_in_use)
    'old new ~old ~new'
    """
    local = Noisy("old")
    (lambda a, b: log.extend([a.name, b.name]))(local, (local := Noisy("new")))


cdef class Holder:
    cdef object item

    cdef void drop_and_use(self, item):
        self.item = None
        log.append(item.name)


cdef object shared


cdef void drop_shared_and_use(item):
    global shared
    shared = None
    log.append(item.name)


cdef Holder filled(name):
    cdef Holder holder = Holder()
    holder.item = Noisy(name)
    return holder


def rebound_by_the_callee():
    """
    >>> logged(rebound_by_the_callee)
    'field ~field global ~global ~orphan orphan'
    """
    global shared
    cdef Holder holder = filled("field")
    holder.drop_and_use(holder.item)
    shared = Noisy("global")
    drop_shared_and_use(shared)
    log.append(filled("orphan").item.name)


cdef void rebind(item):
    item = None
    log.append("rebound")


def parameter_is_the_callers():
    """
    >>> logged(parameter_is_the_callers)
    'rebound ~argument'
    """
    rebind(Noisy("argument"))


def suspended():
    """
    >>> def abandon():
    ...     generator = suspended()
    ...     next(generator)
    ...     log.append("dropping")
    >>> logged(abandon)
    'dropping ~pending ~local'
    """
    local = Noisy("local")
    return Noisy("pending"), (yield)


def closing():
    try:
        yield
    finally:
        log.append("closed")


def iterator_outlives_the_body():
    """
    >>> logged(iterator_outlives_the_body)
    'break closed raise closed return closed'
    """
    for _ in closing():
        log.append("break")
        break
    try:
        for _ in closing():
            raise KeyError(log.append("raise"))
    except KeyError:
        pass
    for _ in closing():
        return log.append("return")


cdef int fail_without_gil(int divisor) except -1 nogil:
    with gil:
        log.append(Noisy("inner").name)
    return 1 // divisor


def iterator_dies_without_the_gil(int divisor):
    """
    >>> logged(iterator_dies_without_the_gil, 0)
    '~inner inner ~item'
    """
    for _ in map(id, [Noisy("item")]):
        with nogil:
            fail_without_gil(divisor)
