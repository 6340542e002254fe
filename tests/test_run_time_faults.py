"""What compiled code must survive: Ctrl-C, threads, reloading, the end of the interpreter, and huge arrays."""

import signal
import subprocess

import pytest
from harness import TESTS, Pyxc

FAULTS = TESTS / "faults"


@pytest.fixture(scope="module")
def built(program, python, tmp_path_factory):
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("faults"))
    if pyxc.run(python, "-c", "import numpy", expect=None).returncode:
        pytest.skip("needs numpy")
    return pyxc


def run(pyxc, module, code, **variables):
    """Python's own checks of memory are on, and anything on stderr is a failure."""
    __tracebackhide__ = True
    if not list(pyxc.folder.glob(f"{module}.*.so")):
        pyxc("build", next(FAULTS.glob(f"{module}.py*")), "-o", ".")
    script = pyxc.write("script.py", code)
    script.write_text(f"import faulthandler; faulthandler.dump_traceback_later(300, exit=True)\n{script.read_text()}")
    done = pyxc.run(pyxc.python, script, PYTHONMALLOC="debug", OMP_WAIT_POLICY="passive", **variables)
    assert done.stderr == ""
    return done.stdout.strip()


@pytest.mark.parametrize("module", ["endless_python", "endless_cython"])
def test_a_signal_handler_stops_each_kind_of_loop(built, module):
    code = f"""
        import signal, traceback
        import {module} as loops
        signal.signal(signal.SIGVTALRM, signal.default_int_handler)
        for name, loop in vars(loops).items():
            if name.startswith("endless"):
                try:
                    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
                    loop(2**62)
                except KeyboardInterrupt as stop:
                    assert name in traceback.extract_tb(stop.__traceback__)[1].name
                    print(name)
    """
    source = next(FAULTS.glob(f"{module}.py*")).read_text()
    assert len(run(built, module, code).split()) == source.count("def endless")


def test_ctrl_c_ends_the_process_as_it_does_in_python(built):
    run(built, "endless_cython", "")
    command = [built.python, "-c", "import endless_cython; endless_cython.announced()"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": built.folder}
    # A shell gives its background jobs SIGINT ignored.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options) as child:
        try:
            assert child.stdout.readline() == "looping\n"
            child.send_signal(signal.SIGINT)
            output, errors = child.communicate(timeout=300)
        finally:
            child.kill()
    assert (child.returncode, output, errors.splitlines()[-1]) == (-signal.SIGINT, "cleaned up\n", "KeyboardInterrupt")


def test_a_loop_goes_on_after_a_handler_that_does_not_raise(built):
    code = """
        import signal
        from endless_cython import in_pieces
        signal.signal(signal.SIGVTALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
        for arguments in [(0, 2**20, 1), (-5, 2**21, 1), (2**22, -3, -3), (7, 7, 1)]:
            items = range(*arguments)
            assert in_pieces(*arguments, -99) == (sum(items), items[-1] if items else -1, True)
        assert in_pieces(0, 2**40, 1, 2**20 + 1) == (sum(range(2**20 + 1)), 2**20 + 1, False)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    """
    run(built, "endless_cython", code)


def test_a_loop_of_plain_python_lets_other_threads_run(built):
    code = """
        import threading
        import endless_python
        threading.Timer(0.05, lambda: setattr(endless_python, "is_set", True)).start()
        endless_python.wait()
    """
    run(built, "endless_python", code)


def test_concurrent_callers(built):
    code = """
        import sys, threading
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        sys.setswitchinterval(1e-5)
        data = np.arange(1000.0)
        references = sys.getrefcount(data)
        start = threading.Barrier(6)

        def call(number):
            start.wait()
            import shared_state as m
            import shared_kernels as k
            for turn in range(150):
                assert m.slices_without_gil(data) == m.in_parallel(data) == k.total(data) == 499500
                assert m.generic(number)[1] == m.generic(float(number))[1] == number
                assert k.total(data.astype(np.float32)) == k.with_arrays(data) == 499500
                try:
                    (m.element, k.element)[turn % 2](data, 1000 + number)
                except IndexError:
                    assert m.handling(number) == number
                else:
                    raise AssertionError
                m.shared.replace(data[number:])
                assert m.shared.first() < 6

        with ThreadPoolExecutor(6) as pool:
            list(pool.map(call, range(6)))
        sys.modules["shared_state"].shared.replace(np.zeros(1))
        assert sys.getrefcount(data) == references
    """
    run(built, "shared_kernels", "")
    run(built, "shared_state", code, OMP_NUM_THREADS="2")


def test_reloading_and_importing_again(built):
    code = """
        import gc, importlib, sys
        import numpy as np
        import shared_state
        import shared_kernels
        held, generator, total = shared_state.Holder(), shared_state.counting(np.ones(3)), shared_kernels.total
        next(generator)
        for name in ("shared_state", "shared_kernels"):
            assert importlib.reload(sys.modules[name]) is sys.modules[name]
            del sys.modules[name], globals()[name]
        gc.collect()
        assert list(generator) == [1, 1] and total(np.ones(2)) == 2
        import shared_state
        import shared_kernels
        assert isinstance(held, shared_state.Holder) and shared_state.generic(2)[1] == shared_kernels.total(np.ones(2))
    """
    run(built, "shared_kernels", "")
    run(built, "shared_state", code)


def test_the_interpreter_exits_cleanly(built):
    code = """
        import atexit, sys, threading
        import numpy as np
        import shared_state as m
        import shared_kernels as k

        class Late:
            def __del__(self, write=sys.stdout.write, generic=m.generic):
                write(f"late {generic(1)[1]}\\n")

        def spin(function, data, started):
            while True:
                function(data)
                started.set()

        data = np.ones(100_000)
        for function in (m.slices_without_gil, m.in_parallel, m.retaking_gil, k.with_arrays):
            started = threading.Event()
            threading.Thread(target=spin, args=(function, data, started), daemon=True).start()
            started.wait()
        atexit.register(lambda: print("at exit", k.total(data)))
        m.shared.replace(data)
        m.suspended = m.counting(data)
        next(m.suspended)
        sys.late = Late()
    """
    run(built, "shared_kernels", "")
    for _ in range(3):
        # Python flushes nothing so late.
        output = run(built, "shared_state", code, OMP_NUM_THREADS="2", PYTHONUNBUFFERED="1")
        assert output.splitlines() == ["at exit 100000.0", "late 1"]


def test_arrays_of_more_than_two_to_the_32_elements(built):
    """Their pages are never touched, or they repeat one element, so they take no memory."""
    code = """
        import mmap
        import numpy as np
        import shared_state as m
        import shared_kernels as k
        size, no_reserve = 2**32 + 2**16, 0x4000
        flat = np.frombuffer(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | no_reserve), np.uint8)
        for module in (m, k):
            for table in (flat.reshape(2**16 + 1, 2**16), flat.reshape(2**16, 2**16 + 1)):
                flat[-8:] = 0
                assert module.far_end(flat, table) == (size, size, size, 2**16, 7, 5)
                assert flat[-8:].tolist() == [5, 5, 5, 5, 5, 5, 5, 7] and not flat[2**16 - 8 : 2**16].any()
        assert np.asarray(m.tail(flat, 1)).size == size - 1
        assert m.tail(memoryview(flat), 2**32).shape == (2**16,)
        ones = np.broadcast_to(np.uint8(1), size)
        assert m.every_page(ones) == k.every_page(ones) == size // 4096
        assert k.grand_total(np.broadcast_to(np.ones(2**16, np.uint8), (2**16 + 1, 2**16))) == size
    """
    run(built, "shared_kernels", "")
    run(built, "shared_state", code, OMP_NUM_THREADS="2")
