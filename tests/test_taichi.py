"""Programs written for Taichi: traced, built, and run with no compiler."""

import pytest
from harness import ROOT, TESTS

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


@pytest.fixture(autouse=True)
def quick_compiler(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O0")
    monkeypatch.delenv("PYXC_DEVICE", raising=False)


def test_a_traced_program_runs_at_another_size_without_a_compiler(pyxc):
    source = pyxc.write("language.py", (TESTS / "taichi/language.py").read_text())
    assert pyxc("trace", "--", pyxc.python, source, "12").stdout == "right\n"
    pyxc("build", source, "-o", "built")
    run = [pyxc.python, "-P", "-c"]
    done = pyxc.run(*run, "import language; language.check()", "50", PATH="", PYTHONPATH="built", OMP_NUM_THREADS="2")
    assert done.stdout == "right\n"

    untraced = "import language as m; m.differences(m.ti.field(m.ti.f64, (2, 2)), 1)"
    done = pyxc.run(*run, untraced, "50", PYTHONPATH="built", expect=1)
    assert "compiled for field(float32, 2), and finds field(float64, 2). Run the program under" in done.stderr


def test_a_window_draws_into_files_and_an_index_is_checked(pyxc):
    pytest.importorskip("PIL")
    source = pyxc.write("painting.py", PAINTING)
    done = pyxc("exec", "--", pyxc.python, source, PYXC_FRAMES="2", PYXC_FRAME_FOLDER="frames", expect=1)
    assert done.stdout == "2 (40, 20, 3) [  0   0 255] [0 0 0] [255   0   0]\n"
    assert done.stderr.count("the architecture 'vulkan' is not available") == 1
    assert done.stderr.endswith("IndexError: field index out of range\n")


def test_the_cloth_comes_to_rest_on_the_ball(pyxc):
    pytest.importorskip("PIL")
    done = pyxc("exec", "--", pyxc.python, ROOT / "samples/cloth.py", "16", "40", OMP_NUM_THREADS="1")
    assert done.stdout == "highest 0.25, lowest -0.29\n"
    assert (pyxc.folder / "cloth.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ti.root.pointer(ti.i, 4)", "a sparse layout is not supported"),
        ("ti.ad.Tape", "automatic differentiation (ti.ad) is not supported"),
        ("os.environ['PYXC_DEVICE'] = 'cuda'; ti.init()", "runs Taichi kernels only on the CPU"),
        ("wrong()", "program.py:6: these have different shapes"),
    ],
)
def test_what_cannot_run_is_refused(pyxc, code, message):
    kernel = "@ti.kernel\ndef wrong():\n    print(ti.Vector([1, 2]) + ti.Vector([1, 2, 3]))"
    source = pyxc.write("program.py", f"import os\nimport taichi as ti\n\n{kernel}\n{code}\n")
    assert message in pyxc("exec", "--", pyxc.python, source, expect=1).stderr
