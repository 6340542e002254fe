"""`pyxc.kernel` on each device, which of its loops are parallel, and the image pipeline."""

import json
import re
import shutil

import pytest
from harness import ROOT, TESTS, Pyxc
from test_grids import DEVICES, FAT_BINARY_MARK, HAS_NVCC, needs_nvcc

DOUBLE = """
    import numpy as np
    from pyxc import kernel, prange, to_device

    def make(offsets):
        @kernel
        def double(values):
            for i in prange(len(values)):
                values[i] = 2 * values[i] + offsets[i]
        return double

    def run():
        values = to_device(np.arange(3.0))
        make(np.array([0.5, 0.25, 0]))(values)
        print(getattr(values.device, "kind", "plain"), np.asarray(values).tolist())

    if __name__ == "__main__":
        run()
"""
TIMED = "copy triad ufunc matrix reduction sum image cloth"
LOAD = """
import images, numpy as np
data = images.Outlines(4, 160, {device!r})
expected = np.stack([data[k] for k in range(4)])
"""


@pytest.fixture(scope="module")
def built(program, python, tmp_path_factory):
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("offload"))
    targets = [word for name in ["emulator", "opencl"] + ["cuda"] * HAS_NVCC for word in ("--target", name)]
    sources = TESTS / "offload/kernels.py", ROOT / "samples/images.py"
    pyxc("build", "--strict", *sources, *targets, "-o", ".", CUDAARCHS="90")
    shutil.copy(TESTS / "offload/checks.py", pyxc.folder)
    return pyxc


@pytest.mark.parametrize("device", DEVICES)
def test_kernels_give_the_results_of_their_source(built, device):
    assert built.run(built.python, "checks.py", PYXC_DEVICE=device).stdout == f"{device}\n"


@needs_nvcc
def test_machine_code_for_cuda_is_embedded(built):
    assert [FAT_BINARY_MARK in module.read_bytes() for module in built.modules()] == [True, True]


def test_arrays_on_two_devices_are_refused(built):
    code = """
import kernels, numpy as np
move = kernels.pyxc.to_device
kernels.gather_or_nothing(move(np.ones(2), "emulator:0"), move(np.zeros(2, int), "emulator:1"))
"""
    assert re.search("ValueError: .*emulator:0.*emulator:1", built.run(built.python, "-c", code, expect=1).stderr)


def test_only_loops_that_show_no_dependence_are_parallel(pyxc):
    report = json.loads(pyxc("annotate", TESTS / "offload/plans.py", "--format", "json").stdout)
    words = {"shared": "on a device, threads share ", "in order": "runs on one thread: "}
    plans = [(line, re.search("# (shared|in order): (.*)", line["source"])) for line in report["lines"]]
    assert sum(plan is not None for _, plan in plans) == 17
    for line, plan in plans:
        messages = [each["message"] for each in line["remarks"]]
        assert not plan or any(each.startswith(words[plan[1]] + plan[2]) for each in messages), line["source"]


@pytest.mark.parametrize(("is_on", "accesses"), [(True, 4 * ["LOAD"] * 2 + 4 * ["STORE"]), (False, [])])
def test_a_thread_loads_for_several_turns_before_it_stores(pyxc, is_on, accesses):
    switch = "-X", f"optimize.group_turns={is_on}"
    pyxc("generate", ROOT / "benchmarks/gpu/streaming.py", "--target", "cuda", *switch, "-o", "project")
    code = (pyxc.folder / "project/src/streaming.cu").read_text()
    assert re.findall(r"PYXC_(LOAD|STORE)\(float", code) == [*accesses, "LOAD", "LOAD", "STORE"]


@pytest.mark.parametrize("device", DEVICES)
def test_the_image_pipeline(built, device):
    code = """
import doctest, images, numpy as np
image = images.discs(1, 70)
expected = images.resize.py_func(images.edges.py_func(images.blur.py_func(image)), 20, 90)
np.testing.assert_allclose(images.outline(images.pyxc.to_device(image), 20, 90), expected, atol=1e-6)
images.write_png("edges.png", expected)
print(*doctest.testmod(images))
"""
    assert built.evaluate(code, PYXC_DEVICE=device) == "0 3"
    assert (built.folder / "edges.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("device", "start"), [("cpu", "fork"), ("emulator", "spawn")])
def test_workers_run_the_pipeline_after_their_parent_has(built, device, start):
    code = f"""
import multiprocessing
with multiprocessing.get_context({start!r}).Pool(2) as pool:
    print((np.stack(pool.map(data.__getitem__, range(4))) == expected).all())
"""
    assert built.evaluate(LOAD.format(device=device) + code, OMP_NUM_THREADS="2") == "True"


@pytest.mark.parametrize(("device", "start"), [("cpu", "fork"), ("emulator", "spawn")])
def test_a_data_loader_runs_the_pipeline(built, device, start):
    if built.run(built.python, "-c", "import torch", expect=None).returncode != 0:
        pytest.skip("needs PyTorch")
    code = f"""
import torch
loader = torch.utils.data.DataLoader(data, batch_size=2, num_workers=2, multiprocessing_context={start!r})
print((torch.cat(list(loader)).numpy() == expected).all())
"""
    assert built.evaluate(LOAD.format(device=device) + code, OMP_NUM_THREADS="2") == "True"


def test_the_check_for_gpus_runs_on_the_emulator(pyxc):
    device = "--device", "emulator"
    prepare = ROOT / "benchmarks/gpu/check.py", "--prepare", "gpu", "--pyxc", pyxc.program
    pyxc.run(pyxc.python, *prepare, *device, CFLAGS="-O0")
    lines = pyxc.run(pyxc.python, "gpu/check.py", *device, "--size", "32").stdout.splitlines()
    assert lines[:3] == ["grids: passed", "offload: passed", "taichi: passed"]
    assert [line.split()[0] for line in lines[4:]] == TIMED.split()


def test_a_kernel_is_traced_and_then_built(pyxc):
    source = pyxc.write("double.py", DOUBLE)
    traced = pyxc("trace", "--", pyxc.python, source, PYXC_DEVICE="emulator", CFLAGS="-O0")
    assert (traced.stdout, "Warning" in traced.stderr) == ("emulator [0.5, 2.25, 4.0]\n", False)
    pyxc("build", "--strict", source, "--target", "emulator", CFLAGS="-O0")
    code = "import sys; sys.modules['pyxc'] = None; import double; double.run()"
    assert pyxc.evaluate(code, PYXC_DEVICE="emulator", PYTHONWARNINGS="error") == "emulator [0.5, 2.25, 4.0]"


def test_uncompiled_kernels_are_plain_python(pyxc):
    shutil.copy(ROOT / "cli/python/pyxc/_kernels.py", pyxc.folder / "pyxc.py")
    source = pyxc.write("double.py", DOUBLE)
    assert pyxc.run(pyxc.python, source).stdout == "plain [0.5, 2.25, 4.0]\n"
    assert "'cuda' needs a module" in pyxc.run(pyxc.python, source, expect=1, PYXC_DEVICE="cuda").stderr
