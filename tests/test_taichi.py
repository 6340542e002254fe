"""Programs written for Taichi: traced, built, and run on each device with no compiler."""

import shutil

import pytest
from harness import ROOT, TESTS, Pyxc
from test_grids import DEVICES, FAT_BINARY_MARK, HAS_NVCC, needs_nvcc

PAINTING = """
    import taichi as ti

    ti.init(arch=ti.vulkan)
    pixels = ti.Vector.field(3, float, (40, 20))

    @ti.kernel
    def paint(last: int):
        for i, j in ti.ndrange(last, 10):
            pixels[i, j] = [0, 0, 1]

    gui = ti.GUI("test", (40, 20))
    while gui.running:
        paint(20)
        gui.set_image(pixels)
        gui.circle((0.75, 0.75), color=0xFF0000, radius=3)
        gui.show()
    image = ti.tools.imread("frames/000001.png")
    print(gui.frame, image.shape, image[5, 5], image[5, 15], image[30, 15])
    paint(41)
"""
PRINTED = """\
0.750000|0.750000000000|1|[0.406250, 0.375000]|[[26, 2], [3, 4]]|{%}!
0.8 [4.1e-01, 3.8e-01] 26 0.750 15
right
"""
CHOOSING = """
    import taichi as ti

    for arch in ti.cpu, ti.gpu, ti.cuda, [ti.metal, ti.cpu], ti.metal:
        ti.init(arch=arch)
        print(getattr(getattr(ti.field(int, 1).array, "device", None), "kind", "cpu"))
    try:
        ti.init(arch=ti.metal, enable_fallback=False)
    except RuntimeError:
        print("refused")
"""


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.delenv("PYXC_DEVICE", raising=False)


@pytest.fixture(scope="module")
def built(program, python, tmp_path_factory):
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("taichi"))
    targets = [word for name in ["emulator", "opencl"] + ["cuda"] * HAS_NVCC for word in ("--target", name)]
    sources = TESTS / "taichi/kernels.py", ROOT / "samples/cloth.py"
    pyxc("build", "--strict", *sources, *targets, "-o", ".", CUDAARCHS="90")
    shutil.copy(TESTS / "taichi/checks.py", pyxc.folder)
    return pyxc


@pytest.mark.parametrize("device", DEVICES)
def test_each_device_gives_the_same_results_and_random_numbers(built, device):
    done = built.run(built.python, "checks.py", PYXC_DEVICE=device, OMP_NUM_THREADS="2", PYTHONWARNINGS="error")
    assert done.stdout == f"{device} 167307153783\n"


@needs_nvcc
def test_machine_code_for_cuda_is_embedded(built):
    assert [FAT_BINARY_MARK in module.read_bytes() for module in built.modules()] == [True, True]


@pytest.mark.parametrize("device", DEVICES)
def test_the_cloth_comes_to_rest_on_the_ball(built, device):
    pytest.importorskip("PIL")
    result = built.evaluate("import cloth; cloth.main(16, 40)", PYXC_DEVICE=device, OMP_NUM_THREADS="1")
    assert result == "highest 0.25, lowest -0.29"
    assert (built.folder / "cloth.png").read_bytes().startswith(b"\x89PNG")


def test_the_inner_turns_of_the_cloth_have_no_checks(pyxc):
    report = pyxc("annotate", ROOT / "samples/cloth.py", "--format", "json").stdout
    assert "away from its ends, this loop tests for no edge" in report


def test_the_architecture_chooses_among_the_targets(pyxc):
    pyxc("build", pyxc.write("choosing.py", CHOOSING), "--target", "emulator")
    done = pyxc.run(pyxc.python, "-c", "import choosing")
    assert done.stdout.split() == ["cpu", "emulator", "emulator", "cpu", "emulator", "refused"]
    assert done.stderr.count("Warning") == 1
    assert "'metal' is not available; kernels run on emulator:0" in done.stderr


def test_a_traced_program_runs_at_another_size_without_a_compiler(pyxc):
    source = pyxc.write("language.py", (TESTS / "taichi/language.py").read_text())
    assert pyxc("trace", "--", pyxc.python, source, "12").stdout == PRINTED
    pyxc("build", source, "--target", "emulator", "-o", "built")
    run = [pyxc.python, "-P", "-c"]
    for device in "cpu", "emulator":
        variables = {"PATH": "", "PYTHONPATH": "built", "OMP_NUM_THREADS": "2", "PYXC_DEVICE": device}
        assert pyxc.run(*run, "import language; language.check()", "50", **variables).stdout == PRINTED

    untraced = "import language as m; m.differences(m.ti.field(m.ti.f64, (2, 2)), 1)"
    done = pyxc.run(*run, untraced, "50", PYTHONPATH="built", expect=1)
    assert "compiled for field(float32, 2), and finds field(float64, 2). Run the program under" in done.stderr


def test_a_window_draws_into_files_and_an_index_is_checked(pyxc):
    pytest.importorskip("PIL")
    source = pyxc.write("painting.py", PAINTING)
    done = pyxc("exec", "--", pyxc.python, source, PYXC_FRAMES="2", PYXC_FRAME_FOLDER="frames", expect=1)
    assert done.stdout == "2 (40, 20, 3) [  0   0 255] [0 0 0] [255   0   0]\n"
    assert done.stderr.count("the architecture 'vulkan' is not available") == 1
    assert done.stderr.endswith("IndexError: Out of bounds on buffer access (axis 0)\n")


def test_a_kernel_is_compiled_for_its_device_at_its_first_call(pyxc):
    pytest.importorskip("PIL")
    source = pyxc.write("painting.py", PAINTING.replace("paint(41)", "print(pixels.array.device.label)"))
    variables = {"PYXC_FRAMES": "2", "PYXC_FRAME_FOLDER": "frames", "PYXC_DEVICE": "emulator:1"}
    done = pyxc("exec", "--", pyxc.python, source, **variables)
    assert (done.stdout, done.stderr) == ("2 (40, 20, 3) [  0   0 255] [0 0 0] [255   0   0]\nemulator:1\n", "")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ti.root.pointer(ti.i, 4)", "a sparse layout is not supported"),
        ("ti.ad.Tape", "automatic differentiation (ti.ad) is not supported"),
        ("os.environ['PYXC_DEVICE'] = 'cuda:99'; ti.init()", "PYXC_DEVICE: there is no device 'cuda:99'"),
        ("wrong()", "program.py:6: these have different shapes"),
    ],
)
def test_what_cannot_run_is_refused(pyxc, code, message):
    kernel = "@ti.kernel\ndef wrong():\n    print(ti.Vector([1, 2]) + ti.Vector([1, 2, 3]))"
    source = pyxc.write("program.py", f"import os\nimport taichi as ti\n\n{kernel}\n{code}\n")
    assert message in pyxc("exec", "--", pyxc.python, source, expect=1).stderr
