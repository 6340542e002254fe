"""Holds the emitter to each C compiler's warnings and limits."""

import itertools
import shutil

import pytest
from harness import TESTS, name_of

DIALECTS = [("gcc", "c", "c11"), ("g++", "c++", "c++11"), ("clang", "c", "c11"), ("clang++", "c++", "c++11")]


@pytest.mark.parametrize("source", sorted((TESTS / "run/code_generation").glob("*.pyx")), ids=name_of)
@pytest.mark.parametrize(("compiler", "language", "standard"), DIALECTS)
def test_output_is_clean_c_and_cpp(pyxc, source, compiler, language, standard):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    code = pyxc.write("module.txt", pyxc("dump", "--stage", "code", source).stdout)
    headers = pyxc.evaluate("import sysconfig; print(sysconfig.get_path('include'))")
    flags = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-std={standard}", "-x", language]
    pyxc.run(compiler, *flags, "-I", TESTS.parent / "runtime/include", "-isystem", headers, code)


def test_a_long_elif_chain_stays_within_the_nesting_limit_of_clang(pyxc):
    branches = "".join(f"    elif x == {number}: y = {number * number}\n" for number in range(1, 300))
    source = pyxc.write(
        "chain.pyx", f"def square(int x):\n    cdef int y = -1\n    if x == 0: y = 0\n{branches}    return y\n"
    )
    code = pyxc("dump", "--stage", "code", source).stdout
    assert max(itertools.accumulate({"{": 1, "}": -1}.get(each, 0) for each in code)) < 256
    pyxc("build", source)
    assert pyxc.evaluate("import chain; print(*map(chain.square, (0, 5, 299, 300)))") == "0 25 89401 -1"


UNTYPED = """\
import math
def total(n, table, text):
    result = 0
    for i in range(n):
        result = (result * 31 + i) % 1000003
    return result, math.sqrt(n), table[n, n], text.strip()
"""


@pytest.mark.parametrize(
    ("directive", "calls"),
    [
        ("unbox_numbers", ["tagged_multiply_ints", "tagged_remainder_ints", "tagged_range_next"]),
        ("guess_builtins", ["call_math", "likely_str_strip"]),
        ("skip_key_tuples", ["get_item_by_parts"]),
    ],
)
def test_a_directive_switches_off_its_paths_for_untyped_code(pyxc, directive, calls):
    source = pyxc.write("untyped.py", UNTYPED)
    default = pyxc("dump", "--stage", "code", source).stdout
    plain = pyxc("dump", "--stage", "code", source, "-X", f"optimize.{directive}=False").stdout
    assert [(each in default, each in plain) for each in calls] == [(True, False)] * len(calls)


@pytest.mark.parametrize(
    ("directive", "source", "calls"),
    [
        ("cache_lookups", "caches/call_guards.py", ["attribute_get", "attribute_set", "cached_", "super_method_find"]),
        ("direct_calls", "caches/passed_numbers.py", ["call_known", "tagged_number_argument", "class_shorten_calls"]),
        ("free_lists", "caches/call_guards.py", ["closure_new", "cell_new("]),
        ("inline_generators", "generators/inlined_expressions.py", ["generator_refuse_stop"]),
        ("lazy_tracebacks", "caches/raising.py", ["raised_is_disposable"]),
        ("unboxed_sorting", "builtins/sorting.py", ["sorted(", "sort_method"]),
    ],
)
def test_a_directive_switches_off_its_caches_and_shortcuts(pyxc, directive, source, calls):
    command = ["dump", "--stage", "code", TESTS / "run" / source]
    default, plain = pyxc(*command).stdout, pyxc(*command, "-X", f"optimize.{directive}=False").stdout
    assert [(f"pyxc_{each}" in default, f"pyxc_{each}" in plain) for each in calls] == [(True, False)] * len(calls)
