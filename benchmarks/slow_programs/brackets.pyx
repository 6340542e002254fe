"""A scan over text of no declared type. Suggestion: untyped-string."""


def deepest_nesting(text):
    cdef int depth = 0, deepest = 0
    for character in text:
        if character == "(":
            depth += 1
            deepest = max(deepest, depth)
        elif character == ")":
            depth -= 1
    return deepest


def example(size):
    return deepest_nesting, ("(add (square x) (square y)) " * (10 * size),)
