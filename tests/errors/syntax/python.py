# One run reports every error, and nothing that only follows from an earlier one.
a = = 1  # error: expected an expression, found '='
f(a b)  # error: expected ',' or ')', found 'b'
f(a=1, b)  # error: positional argument follows keyword argument
f(a=1, a=2)  # error: keyword argument repeated: a
f(x for x in y, 1)  # error: generator expression must be parenthesized
f() = 1  # error: cannot assign to a function call
*a, *b = c  # error: multiple starred expressions
a, b += 1  # error: cannot apply '+=' to a tuple
print "a"  # error: expected the end of the statement
a || b  # error: '||' is not an operator
a = $  # error: invalid character '$'
a = 0777  # error: invalid number '0777'
a = 1__0  # error: invalid number '1__0'
a = "\x4"  # error: needs 2 hexadecimal digits
a = "a" b"b"  # error: cannot join string literals
a = b"é"  # error: bytes can only contain ASCII
a = f"{}"  # error: needs an expression
a = f"{a!x}"  # error: expected the conversion
a = f"}"  # error: single '}' is not allowed
a = (1]  # error: closing ']' does not match opening '('
a = 1)  # error: unmatched ')'
# error +1: unterminated string literal
a = "open
type A = (yield)  # error: cannot be used in a type alias
from __future__ import braces  # error: future feature braces is not defined

if a = 1:  # error: a condition cannot be an assignment
    del 1  # error: cannot delete a literal
else:
    pass

while a  # error: expected ':'
    pass

a = 1
    b = 2  # error: unexpected indent

if a:
        b
    c  # error: unindent does not match

for a in b:
a = 1  # error: expected an indented block after 'for'

try:  # error: 'try' needs an 'except' or a 'finally' block
    pass

try:
    pass
except:  # error: default 'except:' must be last
    pass
except A:
    pass

def f(a, a): pass  # error: duplicate parameter 'a'
def f(a=1, b): pass  # error: parameter without a default follows
def f(*): pass  # error: named parameters must follow bare '*'
def f(**a, b): pass  # error: no parameter can follow '**'
def f(int a): pass  # error: expected ',' or ')'

a = [1,  # error: '[' was never closed
def after_the_bracket():
    return 1 +  # error: expected an expression

match a:
    case x:  # error: name capture 'x' makes remaining patterns unreachable
        pass
    case [x, x]:  # error: multiple assignments to name 'x'
        pass
    case [x] | [y]:  # error: alternative patterns bind different names
        pass
    case {1: a, 1.0: b}:  # error: duplicate key
        pass
    case A(a=1, 2):  # error: positional patterns follow keyword patterns
        pass
    case 1 + 1:  # error: the only arithmetic in a pattern
        pass
    case 2:
        pass
lazy import json  # error: a lazy import is not supported yet
