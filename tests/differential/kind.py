"""What a kind of random program provides, and the defaults that suit plain Python."""

import ast
import random
import re
import warnings


class Undefined(BaseException):
    """The reference has no opinion on this call, so the compiled function is not given it."""


class Anything:
    """Stands for `cython`, its types and its decorators."""

    def __getattr__(self, name):
        return self

    def __getitem__(self, index):
        return self

    def __call__(self, *function, **options):
        return function[0] if function else self


def with_ordered_stores(tree):
    """Early releases of CPython 3.11 leave `x` in `a` after `a, a = x, y`. They unpack a list rightly."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
                if len(set(map(ast.dump, targets))) < len(targets):
                    node.value = ast.copy_location(ast.List(values, ast.Load()), node.value)
    return tree


class Kind:
    """A program is some definitions at the top of a module. Their names end in `_X`, and `case_X` is called."""

    suffix = ".py"
    prelude = ""
    flags = ()
    reference_options = None  # if given, the reference is the same source built with these
    needs_numpy = False
    per_module = 100
    cpu_levels = ("best",)
    patience = 0.1  # the CPU seconds that the reference may take over all the calls of a program

    def write(self, rng):
        raise NotImplementedError

    def calls(self, rng, source):
        """Gives values that `observe` takes, and that read well in a report."""
        raise NotImplementedError

    def observe(self, function, call):
        """Gives as text all that the call did."""
        raise NotImplementedError

    def must_not_leak(self, source):
        return True

    def reference_globals(self):
        namespace = {}
        exec(self.prelude, namespace)
        return namespace

    def reference_tree(self, tree):
        """Gives Python that means what the program must. Raises SyntaxError if the program is not a valid one."""
        return tree

    def reference_code(self, source):
        with warnings.catch_warnings(action="ignore"):
            return compile(with_ordered_stores(self.reference_tree(ast.parse(source))), "reference", "exec")

    def is_usable(self, source):
        """Whether it is valid, and could share a module: its definitions run, and bind `case_X`."""
        namespace = self.reference_globals()
        try:
            exec(self.reference_code(source), namespace)
        except (SyntaxError, NameError, TypeError, AttributeError):
            return False
        return "case_X" in namespace

    def program(self, seed):
        rng = random.Random(seed)
        while not self.is_usable(source := self.write(rng)):
            pass
        return source


def numbered(source, number):
    """Gives the program names of its own, so that many can share a module."""
    return re.sub(r"_X\b", f"_{number}", source)
