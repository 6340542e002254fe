"""The environment in which pyxc builds, and Python runs, a module under AddressSanitizer and UBSan."""

import functools
import os
import subprocess

import pytest

# Without optimisation every access is there to be checked, and the build is quicker.
# A view may be unaligned, which the supported CPUs allow, so that check reports and goes on.
FLAGS = "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all -fsanitize-recover=alignment"


def build_variables():
    return {"CC": "gcc", "CXX": "g++", "CFLAGS": FLAGS, "CXXFLAGS": FLAGS}


@functools.cache
def library(name):
    return subprocess.run(["gcc", f"-print-file-name={name}"], capture_output=True, text=True).stdout.strip()


def run_variables():
    """Python is not built with them, so their libraries must be loaded first."""
    if not os.path.isabs(library("libasan.so")):
        pytest.skip("needs GCC's libasan")
    return {
        "LD_PRELOAD": f"{library('libasan.so')} {library('libstdc++.so')}",
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=5",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc",
        "PYXC_TEST_LEAKS": "0",
    }
