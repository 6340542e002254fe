"""`pyxc annotate --profile`: each line's share of a run's time, and the ranking that follows it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

SOURCE = """
def nested(double[:, ::1] grid):
    result = None
    result = 0.0
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            result += grid[row, column]
    return result

def flat(double[::1] values):
    result = None
    result = 0.0
    for index in range(values.shape[0]):
        result += values[index]
    return result
"""

PERF_WITH_CALL_GRAPHS = """
\t           702db
  ./Objects/floatobject.c:416 (inlined)
\t            11d2
  {source}:13 (discriminator 2)
\t            105d
  {source}:6


\t            9f00
  libc.so.6[9f00]
\t            1090
  ??:0

"""
PERF_WITHOUT = """\
     56042464f199
  {source}:13
 ffffffff8100a000
     7f3f7bce02db
  libm.so.6[702db]
     56042464f1e2
  {source}:13
"""


def annotated(pyxc, source, profile):
    done = pyxc("annotate", source, "--format", "json", "--profile", profile)
    report = json.loads(done.stdout)
    shares = {each["line"]: each["time_share"] for each in report["lines"] if each["time_share"]}
    return report, shares, done.stderr


def test_the_ranking_follows_the_time_and_not_the_depth(pyxc):
    pyxc.write("m.pyx", SOURCE)
    unmeasured = json.loads(pyxc("annotate", "m.pyx", "--format", "json").stdout)
    assert unmeasured["suggestions"][0]["function"] == "nested"
    stacks = """
        <module> (run.py:3);flat (m.pyx:13);PyNumber_Add (libpython3.11.so.1.0) 4
        <module> (run.py:3);nested (m.pyx:6);callback (run.py:1);flat (m.pyx:13) 2
        <module> (run.py:4);nested (m.pyx:6);helper (other/m.pyx:2) 1
        <module> (run.py:5);beyond_the_end (m.pyx:900) 1
        <module> (run.py:1);another (am.pyx:6) 1
        (idle) 1
    """
    report, shares, errors = annotated(pyxc, "m.pyx", pyxc.write("run.txt", stacks))
    assert (report["samples"], shares, errors) == (10, {6: 0.1, 13: 0.6}, "")
    assert (report["suggestions"][0]["function"], report["suggestions"][0]["time_share"]) == ("flat", 0.6)


@pytest.mark.parametrize("text", [PERF_WITH_CALL_GRAPHS, PERF_WITHOUT], ids=["call graphs", "addresses"])
def test_what_perf_script_prints(pyxc, text):
    source = pyxc.write("a folder (1)/m.pyx", SOURCE)
    (pyxc.folder / "run.txt").write_text(text.format(source=source))
    assert annotated(pyxc, source, "run.txt")[1:] == ({13: 0.5}, "")


def test_a_package_is_known_where_it_was_installed(pyxc):
    pyxc.write("kit/__init__.py", "")
    pyxc.write("kit/m.pyx", SOURCE)
    pyxc.write("run.txt", "f (/site-packages/kit/m.pyx:6) 1\nf (/site-packages/toolkit/m.pyx:13) 2\nf (m.pyx:5) 1\n")
    assert annotated(pyxc, "kit/m.pyx", "run.txt")[1] == {6: 0.25}


def test_a_profile_that_is_older_than_the_source_gets_a_warning(pyxc):
    os.utime(pyxc.write("run.txt", "flat (m.pyx:13) 1\n"), (0, 0))
    _, shares, errors = annotated(pyxc, pyxc.write("m.pyx", SOURCE), "run.txt")
    assert shares == {13: 1} and "has changed since the profile" in errors


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "py-spy record"),
        (b"<svg>\xff\x00</svg>\n", "py-spy record"),
        (b"f (m.pyx:2) 99999999999999999999999\n", "py-spy record"),
        (b"\n\t   11d2\n  m.pyx:13\n\n\t   11d2\n  m.p", "trap '' PIPE"),
        (b"PERFILE2h\x00", "perf script"),
    ],
)
def test_another_file_is_refused_with_advice(pyxc, content, advice):
    (pyxc.folder / "run.txt").write_bytes(content)
    errors = pyxc("annotate", pyxc.write("m.pyx", SOURCE), "--profile", "run.txt", expect=1).stderr
    assert "[profile]" in errors and advice in errors
    assert not (pyxc.folder / "m.html").exists()


def test_a_real_run_under_py_spy(pyxc):
    spy = shutil.which("py-spy", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    if not spy:
        pytest.skip("needs py-spy")
    pyxc("build", "--line-tables", pyxc.write("m.pyx", SOURCE))
    program = """
        import array, time, m
        values = array.array("d", range(100_000))
        end = time.process_time() + 1
        while time.process_time() < end:
            m.flat(values)
    """
    command = [spy, "record", "--native", "--format", "raw", "-o", "run.txt"]
    # It may fail to reap its child, after writing the profile.
    done = pyxc.run(*command, "--", pyxc.python, pyxc.write("run.py", program), expect=None)
    if any(words in done.stderr for words in ("Permission Denied", "not permitted", "Unsupported version")):
        pytest.skip(f"py-spy cannot watch this Python: {done.stderr}")
    report, shares, _ = annotated(pyxc, "m.pyx", "run.txt")
    assert max(shares, key=shares.get) == 13
    assert report["suggestions"][0]["function"] == "flat"
