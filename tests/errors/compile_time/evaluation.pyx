DEF A = B  # error: compile-time name 'B' is not defined
DEF C = 1 // 0  # error: division by zero
DEF D = "a" + 1  # error: unsupported operand types for +: 'str' and 'int'
DEF E = (1, 2)[2]  # error: tuple index out of range
DEF F = 2 ** 200  # error: not supported yet
DEF G = open("file")  # error: not supported yet
DEF H = lambda: 1  # error: is not a compile-time expression

IF missing:  # error: compile-time name 'missing' is not defined
    pass
