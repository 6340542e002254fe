"""Seeded random kernels give NumPy's results. `--random-kernels FIRST COUNT` chooses others."""

import random_kernels


def test_random_kernels_agree_with_numpy(pyxc, request):
    first, count = request.config.getoption("--random-kernels")
    pyxc("build", "--strict", pyxc.write("kernels.py", random_kernels.module_text(first, count)))
    pyxc.run(pyxc.python, "-W", "error", random_kernels.__file__, "kernels")
