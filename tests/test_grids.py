"""numba.cuda kernels on each device, the targets that build them, and the faults that the emulator brings out."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT, TESTS, Pyxc

HAS_NVCC = shutil.which("nvcc") is not None
HAS_OPENCL = any(Path("/etc/OpenCL/vendors").glob("*.icd"))
needs_nvcc = pytest.mark.skipif(not HAS_NVCC, reason="needs nvcc")
DEVICES = ["cpu", "emulator", pytest.param("opencl", marks=pytest.mark.skipif(not HAS_OPENCL, reason="needs OpenCL"))]
FAT_BINARY_MARK = bytes.fromhex("50ed55ba")

SCALE = """
    import enum
    import numpy as np
    from numba import cuda

    FACTOR = float(np.sqrt(4))
    SIZE = int(FACTOR)

    class Sign(enum.IntEnum):
        PLUS = 1

    @cuda.jit(device=True)
    def scaled(x):
        return FACTOR * x * Sign.PLUS

    @cuda.jit
    def scale(values):
        shape = (SIZE * 2,)
        own = cuda.local.array(shape, values.dtype)
        own[-1] = values[cuda.grid(1)]
        values[cuda.grid(1)] = scaled(own[-1])

    def run(dtype=float):
        values = cuda.to_device(np.arange(4, dtype=dtype))
        scale[2, 2](values)
        print(values.device.kind, values.copy_to_host().tolist())

    if __name__ == "__main__":
        run()
"""
SIGNATURE = "version 1\ncall scale(float64[::1])\nglobal scale.FACTOR: float64\nglobal scale.SIZE: literal(2)\n"


@pytest.fixture(scope="module")
def built(program, python, tmp_path_factory):
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("grids"))
    targets = [word for name in ["emulator", "opencl"] + ["cuda"] * HAS_NVCC for word in ("--target", name)]
    pyxc("build", "--strict", TESTS / "grids/kernels.py", ROOT / "samples/gpu.py", *targets, "-o", ".", CUDAARCHS="90")
    shutil.copy(TESTS / "grids/checks.py", pyxc.folder)
    return pyxc


def emulate(built, code, **variables):
    prelude = "import numpy as np, kernels; from kernels import cuda\n"
    return built.evaluate(prelude + code, PYXC_DEVICE="emulator", **variables)


@pytest.mark.parametrize("device", DEVICES)
def test_kernels_give_the_expected_results(built, device):
    printed = built.run(built.python, "checks.py", PYXC_DEVICE=device).stdout
    assert printed == "100% at 0 0.500000 True (-1, None) 18446744073709551615\n"


@pytest.mark.parametrize("device", DEVICES)
def test_the_samples(built, device):
    code = """
import doctest, gpu, numpy as np
a, b = np.random.default_rng(1).random((2, 37, 50), np.float32)
np.testing.assert_allclose(gpu.matrix_product(a, b.T.copy()), a @ b.T, rtol=1e-5)
print(*doctest.testmod(gpu))
"""
    assert built.evaluate(code, PYXC_DEVICE=device) == "0 3"


@needs_nvcc
def test_machine_code_for_cuda_is_embedded(built):
    for module in built.modules():
        assert FAT_BINARY_MARK in module.read_bytes()


def test_the_emulator_catches_a_removed_barrier(built):
    code = """
for waits in (True, False):
    ring = np.arange(64)
    kernels.rotate[1, 64](ring, waits)
    print(ring.tolist() == [0, *range(63)])
"""
    assert emulate(built, code).split() == ["True", "False"]
    assert emulate(built, code, PYXC_EMULATOR_ORDER="backward").split() == ["True", "False"]
    assert emulate(built, code, PYXC_EMULATOR_ORDER="forward").split() == ["True", "True"]


def test_the_emulator_catches_a_missing_copy(built):
    code = """
host = np.zeros(1)
there, never_filled = cuda.to_device(host), cuda.device_array_like(host)
kernels.add_seven[1, 1](there)
kernels.add_seven[1, 1](never_filled)
cuda.synchronize()
print(host[0], there[0], never_filled[0])
"""
    assert emulate(built, code) == "0.0 7.0 nan"


def test_the_emulator_catches_a_missing_synchronisation(built):
    code = """
for waits in (False, True):
    first, second, done = cuda.stream(), cuda.stream(), cuda.event()
    there, host = cuda.to_device(np.ones(1)), np.zeros(1)
    kernels.add_seven[1, 1, first](there)
    done.record(first)
    if waits:
        done.wait(second)
    there.copy_to_host(host, second)
    print(host[0])
    cuda.synchronize()
    print(host[0])
"""
    assert emulate(built, code).split() == ["0.0", "1.0", "0.0", "8.0"]


def test_a_kernel_is_traced_and_then_built(pyxc):
    source = pyxc.write("scale.py", SCALE)
    traced = pyxc("trace", "--", pyxc.python, source, PYXC_DEVICE="emulator", CFLAGS="-O0")
    assert traced.stdout == "emulator [0.0, 2.0, 4.0, 6.0]\n"
    assert "\ncall scale(float64[::1])\n" in source.with_suffix(".kernels").read_text()
    pyxc("build", "--strict", source, CFLAGS="-O0")
    assert pyxc.evaluate("import scale; scale.run('f4')") == "cpu [0.0, 2.0, 4.0, 6.0]"
    assert "call scale(int8[::1])" in pyxc.run(pyxc.python, "-c", "import scale; scale.run('i1')", expect=1).stderr
    unbuilt = pyxc.run(pyxc.python, "-c", "import scale; scale.run()", expect=1, PYXC_DEVICE="emulator")
    assert "--target emulator" in unbuilt.stderr


@needs_nvcc
def test_a_generated_project_builds_its_kernels(pyxc):
    pyxc.write("scale.kernels", SIGNATURE)
    pyxc("generate", pyxc.write("scale.py", SCALE), "--target", "cuda", "--target", "emulator", "-o", "project")
    project = Pyxc(pyxc.program, sys.executable, pyxc.folder / "project")
    assert "PYXC_KERNEL cdef_scale_kernel(" in (project.folder / "src/scale.cu").read_text()
    project.run(sys.executable, "setup.py", "-q", "build_clib", "build_ext", "-b", ".", CFLAGS="-O0")
    assert FAT_BINARY_MARK in (project.folder / next(project.folder.glob("scale*.so"))).read_bytes()
    assert project.evaluate("import scale; scale.run()", PYXC_DEVICE="emulator") == "emulator [0.0, 2.0, 4.0, 6.0]"


def test_a_missing_or_failing_nvcc_is_explained(pyxc):
    pyxc.write("scale.kernels", SIGNATURE)
    build = ["build", pyxc.write("scale.py", SCALE), "--target", "cuda"]
    assert "cannot find 'no-nvcc', which CUDACXX names" in pyxc(*build, expect=1, CUDACXX="no-nvcc").stderr
    assert "nvcc could not compile" in pyxc(*build, expect=1, CUDACXX="false").stderr
    assert "CUDAARCHS is 'sm_90'" in pyxc(*build, expect=1, CUDAARCHS="sm_90").stderr
    assert "no-nvcc" in pyxc("doctor", CUDACXX="no-nvcc").stdout


def test_translate_refuses_a_target(pyxc):
    errors = pyxc("translate", pyxc.write("m.py", "x = 1"), "--target", "opencl", "-o", "m.c", expect=1).stderr
    assert "holds no code for devices" in errors


def test_the_python_api_takes_targets(script):
    code = """
        import os, pyxc, pytest
        os.environ["CFLAGS"] = "-O0"
        pyxc.build_string("from numba import cuda", "empty", language="python", output=".", targets=["emulator"])
        import empty
        print(empty.cuda.get_current_device().kind)
        with pytest.raises(ValueError, match="not 'toaster'"):
            pyxc.build_string("", targets=["toaster"])
    """
    assert script(code) == "emulator\n"
