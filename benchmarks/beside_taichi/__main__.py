"""Times the samples on the CPU beside Taichi's CPU back end, which is installed in the work folder if it is absent.

python benchmarks/beside_taichi [--threads 2]
"""

import argparse
import importlib.util
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parent.parent / "samples"
TAICHI = "taichi==1.7.4"


def measure(program: str, folder: Path, threads: int) -> list[dict[str, Any]]:
    """Taichi's figures, those of the samples, and those of Taichi's versions compiled by pyxc."""
    packages, built = folder / "packages", folder / "built"
    if importlib.util.find_spec("taichi") is None and not (packages / "taichi").is_dir():
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", packages, TAICHI], check=True)
    sources = SAMPLES / "images.py", SAMPLES / "gpu.py"
    subprocess.run([program, "build", "-q", *sources, "--python", sys.executable, "-o", built], check=True)
    environment = {
        **os.environ,
        **dict.fromkeys(("OMP_NUM_THREADS", "TI_CPU_MAX_NUM_THREADS"), str(threads)),
        "OPENBLAS_NUM_THREADS": "1",  # whose idle threads would spin
        "PYXC_DEVICE": "cpu",
        "TI_ARCH": "x64" if platform.machine() == "x86_64" else "arm64",
        "TI_OFFLINE_CACHE": "0",
        "PYTHONWARNINGS": "ignore",
    }

    def run(prefix: list[str], version: str, *searched: Path) -> dict[str, Any]:
        output = folder / "figures.npz"
        command = [*prefix, sys.executable, HERE / "timing.py", version, output, *searched]
        subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, check=True)
        with np.load(output) as saved:
            return dict(saved)

    peer, own = run([], "taichi", SAMPLES, packages), run([program, "exec", "--"], "taichi", SAMPLES)
    return [peer, {**own, **run([], "samples", built)}, own]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--pyxc", default="pyxc", help="the program to build with")
    parser.add_argument("--folder", type=Path, default=Path("build/beside_taichi"), help="the work folder")
    options = parser.parse_args()
    peer, *columns = measure(options.pyxc, options.folder.resolve(), options.threads)
    names = [name for name in peer if not name.startswith("result of ")]
    print(f"{'ms':16}{'Taichi':>8}{'the sample':>20}{'Taichi source':>20}")
    for name in names:
        for each in columns:
            np.testing.assert_allclose(each[f"result of {name}"], peer[f"result of {name}"], 1e-4, 1e-4, err_msg=name)
        cells = "".join(f"{1000 * each[name]:12.2f}{peer[name] / each[name]:7.2f}x" for each in columns)
        print(f"{name:16}{1000 * peer[name]:8.2f}{cells}")
    means = [geometric_mean(peer[name] / each[name] for name in names) for each in columns]
    print(f"{'geometric mean':24}{''.join(f'{mean:19.2f}x' for mean in means)}")


if __name__ == "__main__":
    main()
