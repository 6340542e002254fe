"""Draws docs/speed.svg from the table of results in docs/benchmarks.md. It needs Matplotlib."""

import importlib
import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
TITLES = {
    "loops": "Numeric loops, with checks on,\nto Cython with checks off",
    "objects": "Ordinary Python,\nto Cython",
    "kernels": "Array expressions, to the best of\nNumPy, Numba and Pythran",
}
WIN, LOSS, MEAN, INK = "#4c8bc9", "#d9822b", "#1f4e79", "#333333"


@dataclass
class Result:
    group: str
    name: str
    ratio: float


def read_results() -> list[Result]:
    lines = (DOCS / "benchmarks.md").read_text().partition("## Results")[2].splitlines()
    table = itertools.takewhile(bool, itertools.dropwhile(lambda line: not line.startswith("|"), lines))
    rows = [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in table]
    column = rows[0].index("Run")
    return [Result(row[0], row[1], float(row[column])) for row in rows[2:]]


def draw_group(axes: Any, title: str, results: list[Result]) -> None:
    results = sorted(results, key=lambda each: (each.name == "mean", -each.ratio))
    colours = [MEAN if each.name == "mean" else WIN if each.ratio >= 1 else LOSS for each in results]
    names = [each.name.replace("_", " ") for each in results]
    bars = axes.barh(names, [each.ratio for each in results], color=colours)
    axes.bar_label(bars, [f"{each.ratio:.2f}" for each in results], padding=2, color=INK)
    axes.axvline(1, color=INK, linewidth=0.8, linestyle=":", zorder=0)
    axes.set(xticks=[1], xticklabels=["equal"], xlim=(0, 1.25 * max(each.ratio for each in results)))
    axes.set_title(title, loc="left", fontsize=10)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def main() -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pyxc", "font.size": 9})
    figure, panels = pyplot.subplots(1, len(TITLES), figsize=(10, 3.4), layout="constrained")
    results = read_results()
    for axes, (group, title) in zip(panels, TITLES.items(), strict=True):
        draw_group(axes, title, [each for each in results if each.group == group])
    figure.supxlabel("pyxc's speed as a multiple of the peer's; the mean is geometric", fontsize=9)
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
