"""A kernel that holds the code of another module's notices when that module has changed."""

LIBRARY = """
    from numba import njit

    @njit("(i8,)")
    def step(n):
        if n < 0:
            n = 0
        {}n += {}
        return n  # é
"""
CALLER = """
    from library import step
    from numba import njit

    @njit("(i8,)")
    def twice(n):
        return step(step(n))
"""


CALL = "import caller; print(caller.twice(1))"


def test_a_caller_does_not_run_the_old_code_of_a_built_module(pyxc):
    def call_with(library):
        pyxc("build", pyxc.write("library.py", library))
        done = pyxc.run(pyxc.python, "-c", CALL)
        return int(done.stdout), "kernels of 'library', which has changed since" in done.stderr

    pyxc.write("library.py", LIBRARY.format("", 1))
    pyxc("build", pyxc.write("caller.py", CALLER))
    assert call_with(LIBRARY.format("", 1).replace("    ", "\t") + "\n\t# The same code.\n") == (3, False)
    assert call_with(LIBRARY.format("    ", 1)) == (1, True)
    assert call_with(LIBRARY.format("", 10)) == (21, True)
    pyxc("build", "caller.py")
    assert call_with(LIBRARY.format("", 10)) == (21, False)


def test_where_kernels_are_compiled_at_first_call_so_is_a_stale_one(pyxc):
    pyxc.write("library.py", LIBRARY.format("", 1))
    pyxc("build", pyxc.write("caller.py", CALLER))
    for step, expected in ((1, "3\n"), (10, "21\n")):
        pyxc.write("library.py", LIBRARY.format("", step))
        done = pyxc("exec", "--", pyxc.python, "-c", CALL)
        assert (done.stdout, done.stderr) == (expected, "")
