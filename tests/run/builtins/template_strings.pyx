# test: python 3.14
"""t-strings give the objects of string.templatelib."""


def template(value, int width):
    """
    >>> made = template("a", 4)
    >>> made.strings
    ('<', '', '>')
    >>> made.interpolations
    (Interpolation('a', 'value', 'r', '>4'), Interpolation(5, 'width + 1', None, ''))
    """
    return t"<{value!r:>{width}}{width + 1}>"
