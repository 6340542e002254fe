"""The rules of declared C types, as a translation of a typed function into Python that follows them.

It is written from C's rules and docs/differences.md, and shares nothing with the compiler. What it does not cover is a
SyntaxError, and what C leaves undefined raises Undefined.
"""

import ast
import ctypes
import math
import operator

from .kind import Undefined

# The width of each, and whether it is signed.
INTEGERS = {
    "schar": (8, True),
    "uchar": (8, False),
    "short": (16, True),
    "ushort": (16, False),
    "int": (32, True),
    "uint": (32, False),
    "long": (64, True),
    "ulong": (64, False),
    "Py_ssize_t": (64, True),
    "size_t": (64, False),
}
FLOATS = ("float", "double")
# Of an integer whose value is specified and whose type is not, so that it may only be converted.
UNTYPED = "untyped"
OPERATORS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "FloorDiv": operator.floordiv,
    "Mod": operator.mod,
    "BitAnd": operator.and_,
    "BitOr": operator.or_,
    "BitXor": operator.xor,
    "LShift": operator.lshift,
    "RShift": operator.rshift,
}
LONGEST_RANGE = 300


def convert(value, kind):
    if kind in FLOATS:
        if kind == "float" and isinstance(value, int) and abs(value) > 2**53:
            raise Undefined  # C rounds once, and this would round twice
        return ctypes.c_float(value).value if kind == "float" else float(value)
    if isinstance(value, float):
        if not math.isfinite(value) or convert(int(value), kind) != int(value):
            raise Undefined
        return int(value)
    bits, is_signed = INTEGERS[kind]
    lowest = -(1 << bits - 1) if is_signed else 0
    return (value - lowest) % (1 << bits) + lowest


def promoted(*kinds):
    for kind in kinds:
        if kind not in INTEGERS and kind not in FLOATS:
            raise SyntaxError(f"no arithmetic on {kind}")
    if floats := [kind for kind in kinds if kind in FLOATS]:
        return "double" if "double" in floats else "float"
    bits = max(32, *(INTEGERS[kind][0] for kind in kinds))
    is_unsigned = any(INTEGERS[kind] == (bits, False) for kind in kinds)
    return "u" * is_unsigned + ("int" if bits == 32 else "long")


def compute(name, a, b, kind, directive):
    a = convert(a, kind)
    if name.endswith("Shift"):
        if not 0 <= b < INTEGERS[kind][0]:
            raise Undefined
    else:
        b = convert(b, kind)
    divides = name in ("Div", "FloorDiv", "Mod")
    if divides and directive == "cdivision":
        if kind in FLOATS or b == 0 or convert(a // b, kind) != a // b:
            raise Undefined
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        return a - quotient * b if name == "Mod" else quotient
    exact = OPERATORS[name](a, b)
    result = convert(exact, kind)
    if kind in INTEGERS and result != exact and (divides or directive == "overflowcheck"):
        raise OverflowError
    return result


def counted(kind, *bounds):
    values = range(*bounds)
    if values[LONGEST_RANGE:] or any(convert(each, kind) != each for each in values):
        raise Undefined
    return values


def position(view, index):
    if not -len(view) <= index < len(view):
        raise IndexError
    return index


NAMES = {each.__name__: each for each in (convert, compute, counted, position)}


def declared_type(annotation):
    """`cython.int` gives "int", and a view of those gives ("int",)."""
    match annotation:
        case ast.Attribute(attr=name) if name in INTEGERS or name in FLOATS:
            return name
        case ast.Subscript(value=element):
            return (declared_type(element),)
    raise SyntaxError("not a type")


class Translator:
    def __init__(self):
        self.functions = {}
        self.variables = {}
        self.directive = ""
        self.result = None

    def operand(self, node):
        """Gives Python's text for it, and its C type."""
        match node:
            case ast.Constant(value=float()):
                return ast.unparse(node), "double"
            case ast.Constant(value=int(value)) if value < 2**31:
                return str(value), "int"
            case ast.Name(id=name) if name in self.variables:
                return name, self.variables[name]
            case ast.Subscript(value=ast.Name(id=name), slice=index) if isinstance(self.variables.get(name), tuple):
                return f"{name}[position({name}, {self.integer(index)})]", self.variables[name][0]
            case ast.BinOp(left=left, op=op, right=right) if not all(map(is_literal, (left, right))):
                name = type(op).__name__
                if name.endswith("Shift") and is_literal(left):
                    return self.binary(name, (self.integer(left), "long"), self.operand(right))
                return self.binary(name, self.operand(left), self.operand(right))
            case ast.UnaryOp(op=ast.USub() | ast.Invert() as op, operand=inner):
                text, kind = self.operand(inner)
                if isinstance(op, ast.Invert):
                    return f"convert(~{self.integer(inner)}, {promoted(kind)!r})", promoted(kind)
                if kind in FLOATS or is_literal(inner):
                    return f"(-{text})", kind
                return self.binary("Sub", ("0", "int"), (text, kind))
            case ast.Call(func=ast.Attribute(attr="cast"), args=[kind, value]):
                return self.converted(value, declared_type(kind), is_cast=True), declared_type(kind)
            case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _] as arguments):
                return f"{name}({', '.join(map(self.integer, arguments))})", UNTYPED
            case ast.IfExp(test=test, body=first, orelse=second):
                return f"({self.integer(first)} if {self.test(test)} else {self.integer(second)})", UNTYPED
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in self.functions:
                parameters, result = self.functions[name]
                if len(parameters) == len(arguments):
                    return f"{name}({', '.join(map(self.converted, arguments, parameters))})", result
        raise SyntaxError(f"the model lacks {ast.unparse(node)}")

    def binary(self, name, left, right):
        kind = promoted(left[1], right[1])
        if name.endswith("Shift") or name.startswith("Bit"):
            if kind in FLOATS:
                raise SyntaxError("bits of a float")
            kind = promoted(left[1]) if name.endswith("Shift") else kind
        elif name == "Div" and kind in INTEGERS and self.directive != "cdivision":
            kind = "double"
        return f"compute({name!r}, {left[0]}, {right[0]}, {kind!r}, {self.directive!r})", kind

    def integer(self, node):
        text, kind = self.operand(node)
        if kind not in INTEGERS:
            raise SyntaxError("not an integer")
        return text

    def converted(self, node, kind, is_cast=False):
        text, own = self.operand(node)
        if isinstance(own, tuple) or isinstance(kind, tuple):
            if own != kind:
                raise SyntaxError("not that view")
            return text
        if (own in FLOATS and kind in INTEGERS and not is_cast) or (own == UNTYPED and kind in FLOATS):
            raise SyntaxError("no such conversion")
        return f"convert({text}, {kind!r})"

    def test(self, node):
        match node:
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                kind = promoted(self.operand(left)[1], self.operand(right)[1])
                sides = [ast.Name(self.converted(each, kind)) for each in (left, right)]
                return f"({ast.unparse(ast.Compare(sides[0], [op], sides[1:]))})"
            case ast.BoolOp(op=op, values=values):
                return "(" + (" and " if isinstance(op, ast.And) else " or ").join(map(self.test, values)) + ")"
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return f"(not {self.test(inner)})"
        return self.integer(node)

    def target(self, node):
        text, kind = self.operand(node)
        if isinstance(kind, tuple):
            raise SyntaxError("a view is not rebound")
        return text, kind

    def items(self, node, kind):
        match node:
            case ast.Call(func=ast.Name(id="range" | "prange"), args=bounds):
                return f"counted({kind!r}, {', '.join(map(self.integer, bounds))})"
            case ast.Call(func=ast.Name(id="reversed"), args=[inner]):
                return f"reversed({self.items(inner, kind)})"
        raise SyntaxError(f"the model lacks {ast.unparse(node)}")

    def statement(self, node):
        match node:
            case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation, value=value):
                text = self.converted(value, declared_type(annotation))
                self.variables[name] = declared_type(annotation)
                return [f"{name} = {text}"]
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                texts, kinds = zip(*map(self.target, targets), strict=True)
                return [f"{', '.join(texts)} = {', '.join(map(self.converted, values, kinds))}"]
            case ast.Assign(targets=[target], value=value):
                text, kind = self.target(target)
                return [f"{text} = {self.converted(value, kind)}"]
            case ast.AugAssign(target=target, op=op, value=value):
                text, kind = self.target(target)
                lines = []
                if isinstance(target, ast.Subscript):
                    lines = [f"index = position({target.value.id}, {self.integer(target.slice)})"]
                    text = f"{target.value.id}[index]"
                result, own = self.binary(type(op).__name__, (text, kind), self.operand(value))
                if own in FLOATS and kind in INTEGERS:
                    raise SyntaxError("no such conversion")
                return [*lines, f"{text} = convert({result}, {kind!r})"]
            case ast.For(target=ast.Name() as counter):
                name, kind = self.target(counter)
                heading = f"for {name} in {self.items(node.iter, kind)}:"
                return [heading, *self.block(node.body), "else:", *self.block(node.orelse)]
            case ast.If(test=test):
                return [f"if {self.test(test)}:", *self.block(node.body), "else:", *self.block(node.orelse)]
            case ast.Try(handlers=[handler]):
                return [
                    "try:",
                    *self.block(node.body),
                    f"except {ast.unparse(handler.type)}:",
                    *self.block(handler.body),
                ]
            case ast.Return(value=value) if self.result:
                return [f"return {self.converted(value, self.result)}"]
            case ast.Return(value=value):
                values = value.elts if isinstance(value, ast.Tuple) else [value]
                return [f"return {', '.join(self.target(each)[0] for each in values)}"]
            case ast.Break() | ast.Continue() | ast.Pass():
                return [ast.unparse(node)]
            case ast.FunctionDef(name=name, args=ast.arguments(args=parameters)):
                self.variables = {each.arg: declared_type(each.annotation) for each in parameters}
                self.result = node.returns and declared_type(node.returns)
                if self.result and not isinstance(node.body[-1], ast.Return):
                    raise SyntaxError("no result")
                self.functions[name] = list(self.variables.values()), self.result
                decorators = "".join(map(ast.unparse, node.decorator_list))
                self.directive = next((each for each in ("cdivision", "overflowcheck") if f"{each}(" in decorators), "")
                return [f"def {name}({', '.join(self.variables)}):", *self.block(node.body)]
        raise SyntaxError(f"the model lacks {ast.unparse(node)}")

    def block(self, statements):
        return ["    " + line for each in statements for line in self.statement(each)] or ["    pass"]


def is_literal(node):
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def translate(tree):
    translator = Translator()
    return ast.parse("\n".join(line for each in tree.body for line in translator.statement(each)))
