"""The runtime of devices, on each of them; CUDA's driver has a stand-in. tests/devices has the parts."""

import ctypes.util
import shutil
import sys
from pathlib import Path

import pytest
from harness import ROOT, TESTS, Pyxc

INCLUDES = ["-I", ROOT / "runtime/src", "-I", ROOT / "runtime/include"]
CURRENT = "import kernels, interface; kernels.choose_device(); cuda = interface.cuda; "


@pytest.fixture(scope="module")
def built(program, tmp_path_factory):
    pyxc = Pyxc(program, sys.executable, tmp_path_factory.mktemp("devices"))
    shutil.copytree(TESTS / "devices", pyxc.folder, dirs_exist_ok=True)
    pyxc("build", "kernels.pyx", "interface.py", *INCLUDES)
    (pyxc.folder / "driver").mkdir()
    pyxc.run("cc", "-Wall", "-Werror", "-shared", "-fPIC", *INCLUDES, "stand_in_driver.c", "-o", "driver/libcuda.so.1")
    return pyxc


def with_driver(built):
    return {"LD_LIBRARY_PATH": str(built.folder / "driver")}


@pytest.mark.parametrize("device", ["cpu", "cuda", "opencl", "emulator"])
def test_a_device(built, device):
    if device == "opencl" and not (ctypes.util.find_library("OpenCL") and any(Path("/etc/OpenCL/vendors").glob("*"))):
        pytest.skip("needs OpenCL, such as Debian's pocl-opencl-icd")
    files = ["check_any_device.py", *(["check_cuda.py"] if device == "cuda" else [])]
    built.run(built.python, "-m", "pytest", "-q", "--tb=short", *files, PYXC_DEVICE=device, **with_driver(built))


def test_the_usual_device_is_one_that_a_module_was_built_for(built):
    show = "print(cuda.get_current_device().label, cuda.is_available())"
    variables = {"PYXC_DEVICE": "", **with_driver(built)}
    assert built.evaluate("from interface import cuda; " + show, **variables) == "cpu False"
    assert built.evaluate(CURRENT + show, **variables) == "cuda:0 True"
    without_any = {"STAND_IN_FAILS": "1", "OCL_ICD_VENDORS": str(built.folder / "driver")}
    assert built.evaluate(CURRENT + show, **variables, **without_any) == "emulator:0 True"


@pytest.mark.parametrize(
    ("name", "variables", "message"),
    [
        ("cuda", {"STAND_IN_FAILS": "1"}, "there is no device 'cuda': cuInit failed with CUDA_ERROR_OF_STAND_IN"),
        ("cuda:2", {}, "there is no device 'cuda:2': its driver has 2"),
        ("cuda:x", {}, "'cuda:x' is not the name of a device"),
        ("vulkan", {}, "'vulkan' is not the name of a device"),
    ],
)
def test_a_named_device_that_is_absent_is_an_error(built, name, variables, message):
    code = "import kernels, array; a = array.array('d', [1]); kernels.scale(a, a, 1)"
    done = built.run(built.python, "-c", code, expect=1, PYXC_DEVICE=name, **variables, **with_driver(built))
    assert f"RuntimeError: PYXC_DEVICE: {message}" in done.stderr


def test_a_fault_that_nothing_waited_for_is_reported_at_exit(built):
    code = CURRENT + "a = cuda.device_array(1); kernels.scale(a, a, -2)"
    assert "the factor is -2" in built.run(built.python, "-c", code, PYXC_DEVICE="cuda", **with_driver(built)).stderr


@pytest.mark.parametrize("has_barriers", [False, True])
def test_threads_take_turns_in_each_order(built, has_barriers):
    code = f"import kernels\nfor order in range(3): kernels.print_places(order, {has_barriers}); print()"
    forward, backward, shuffled = [line.split() for line in built.evaluate(code).splitlines()]
    turns = range(1 + has_barriers)
    assert forward == [f"{b}{z}{y}{x}" for b in "01" for _ in turns for z in "01" for y in "01" for x in "012"]
    assert backward == forward[::-1]
    assert sorted(shuffled) == sorted(forward)
    assert shuffled not in (forward, backward)


@pytest.mark.parametrize(("kind", "header"), [("cuda", "cuda.h"), ("opencl", "CL/cl.h")])
def test_the_declarations_are_the_vendor_s(pyxc, kind, header):
    nvcc = shutil.which("nvcc")
    folders = [Path("/usr/include"), *([Path(nvcc).resolve().parents[1] / "include"] if nvcc else [])]
    found = [folder / header for folder in folders if (folder / header).exists()]
    if not found:
        pytest.skip(f"needs {header}")
    source = f"""
        #define CL_TARGET_OPENCL_VERSION 120
        #include <{header}>
        #include "devices/{kind}_interface.h"
        #define CONSTANT(name, value) _Static_assert(name == (value), #name);
        #define FUNCTION(result, name, ...) \\
          _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);
        PYXC_{kind.upper()}_CONSTANTS(CONSTANT)
        PYXC_{kind.upper()}_FUNCTIONS(FUNCTION)
    """
    pyxc.run("cc", "-fsyntax-only", *INCLUDES, "-idirafter", folders[-1], pyxc.write("check.c", source))
