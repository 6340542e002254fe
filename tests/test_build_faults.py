"""The cache never gives what a new build would not, and no fault of the machine leaves half of a module."""

import os
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Pyxc
from test_bad_input import script
from test_build import ANSWER, FROM_HEADER, answer

HOUR = 3600
IN_OWN_CACHE = {"PYXC_CACHE_DIR": "cache", "CFLAGS": "-O0"}
# Makes each write fail as on a full disk, once the process has written $ROOM bytes to files.
FULL_DISK = """
    #include <errno.h>
    #include <stdlib.h>
    #include <sys/stat.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    ssize_t write(int file, const void* bytes, size_t count) {
      static size_t written;
      struct stat status;
      if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        const size_t room = strtoul(getenv("ROOM"), NULL, 10) - written;
        if (room == 0) return errno = ENOSPC, -1;
        written += count = count < room ? count : room;
      }
      return syscall(SYS_write, file, bytes, count);
    }
"""


def files_in(pyxc):
    return sorted(os.listdir(pyxc.folder))


@pytest.fixture(scope="module")
def warm(program, python, tmp_path_factory):
    """A cache of its own, which three builds that started together have filled, and the commands that they ran."""
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("warm"))

    def build(name):
        return pyxc("build", "-v", pyxc.write(f"{name}.pyx", ANSWER), **IN_OWN_CACHE).stderr.splitlines()

    with ThreadPoolExecutor() as pool:
        return pyxc, [line for lines in pool.map(build, "abc") for line in lines]


def test_builds_that_start_together_share_a_new_cache(warm):
    pyxc, commands = warm
    compiled = [word for line in commands if " -c " in line for word in line.split() if "/runtime/src/" in word]
    assert compiled
    assert len(compiled) == len(set(compiled))
    assert [answer(pyxc, name) for name in "abc"] == ["42"] * 3
    assert os.listdir(pyxc.folder / "cache/scratch") == []


@pytest.mark.parametrize("damage", [lambda old: old[: len(old) // 2], lambda old: old.replace(b"e", b"o")])
def test_a_damaged_cache_is_made_again(warm, pyxc, damage):
    shutil.copytree(warm[0].folder / "cache", pyxc.folder / "cache")
    pyxc("build", pyxc.write("m.pyx", ANSWER), **IN_OWN_CACHE)
    [module] = pyxc.folder.glob("*.so")
    image = module.read_bytes()
    module.unlink()
    entries = [path for path in (pyxc.folder / "cache").glob("*/*") if path.suffix != ".seal"]
    for path in [each for each in entries if each.suffix != ".o"] + [each for each in entries if each.suffix == ".o"][
        :3
    ]:
        path.write_bytes(damage(path.read_bytes()))
    assert "cached" not in pyxc("build", "m.pyx", **IN_OWN_CACHE).stdout
    assert module.read_bytes() == image
    assert "cached" in pyxc("build", "m.pyx", **IN_OWN_CACHE).stdout


def test_the_cache_goes_by_content(pyxc):
    source = pyxc.write("m.pyx", FROM_HEADER)
    header = pyxc.write("value.h", '#include "deeper.h"')
    pyxc.write("deeper.h", "#define VALUE 1")
    assert "cached" not in pyxc("build", source).stdout
    header.touch()
    source.touch()
    again = pyxc("build", "-v", source)
    assert "cached" in again.stdout
    assert again.stderr == "", "no program is run"
    assert "cached" not in pyxc("build", source, "--force").stdout
    pyxc.write("deeper.h", "#define VALUE 2")
    pyxc("build", source)
    assert answer(pyxc) == "2"


def test_old_cache_entries_go_and_other_files_stay(pyxc):
    stale = pyxc.write("cache/modules/" + "0" * 32 + ".so", "")
    foreign = pyxc.write("cache/modules/notes.txt", "")
    for path in (stale, foreign):
        os.utime(path, (0, 0))
    pyxc("build", pyxc.write("m.pyx", "def ("), PYXC_CACHE_DIR="cache", expect=1)
    assert (stale.exists(), foreign.exists()) == (False, True)


def test_the_cache_keeps_within_its_size(pyxc):
    entries = [pyxc.write(f"cache/modules/{age:032x}.so", "x" * 2**20) for age in range(5)]
    for age, path in enumerate(entries):
        os.utime(path, (0, time.time() - age * HOUR))
    source = pyxc.write("m.pyx", "def (")
    pyxc("build", source, PYXC_CACHE_DIR="cache", PYXC_CACHE_SIZE="2.5M", expect=1)
    assert [path.exists() for path in entries] == [True, True, False, False, False]
    assert "'lots', which is not a size" in pyxc("build", source, PYXC_CACHE_SIZE="lots", expect=1).stderr


@pytest.mark.parametrize("place", ["first/parts/deeper.h", "second/parts/deeper.h", "parts/deeper.h"])
def test_a_new_header_that_hides_another_is_seen(pyxc, place):
    pyxc.write("second/value.h", '#include "parts/deeper.h"')
    pyxc.write("third/parts/deeper.h", "#define VALUE 1")
    command = "build", pyxc.write("m.pyx", FROM_HEADER), "-Ifirst", "-Isecond", "-Ithird"
    pyxc(*command)
    pyxc.write(place, "#define VALUE 2")
    pyxc(*command)
    assert answer(pyxc) == "2"


def test_a_change_of_flags_or_of_the_compiler_is_seen(pyxc):
    pyxc.write("value.h", "#ifndef VALUE\n#define VALUE 0\n#endif")
    source = pyxc.write("m.pyx", "# distutils: language = c++\n" + FROM_HEADER.replace("\n    ", "\n"))
    for value in (1, 2):
        pyxc.write("flags", f"-DVALUE={value}")
        pyxc("build", source, CXXFLAGS="-O0 @flags")
        assert answer(pyxc) == str(value)
    for value in (3, 4):
        pyxc("build", source, CXXFLAGS="-O0", CXX=script(pyxc, "compiler", f'exec c++ -DVALUE={value} "$@"'))
        assert answer(pyxc) == str(value)


@pytest.mark.parametrize("step", ["-c", "-shared"])
def test_a_killed_build_leaves_the_previous_module(pyxc, step):
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    stalls = script(pyxc, "stalls", f'case " $* " in *" {step} "*) touch started; exec sleep 600;; esac; exec c++ "$@"')
    before = sorted([*files_in(pyxc), "started"])
    command = [pyxc.program, "build", pyxc.write("m.pyx", "def answer(): return 43\n"), "--cplus"]
    with subprocess.Popen(command, cwd=pyxc.folder, env=pyxc.environment(CXX=stalls), start_new_session=True) as build:
        while not (pyxc.folder / "started").exists() and build.poll() is None:
            time.sleep(0.01)
        os.killpg(build.pid, signal.SIGKILL)
    assert (build.returncode, files_in(pyxc), answer(pyxc)) == (-signal.SIGKILL, before, "42")
    pyxc(*command[1:])
    assert answer(pyxc) == "43"


def test_a_full_disk_leaves_the_previous_module(pyxc):
    pyxc.run("cc", "-shared", "-fPIC", pyxc.write("full.c", FULL_DISK), "-o", "full.lib")
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    before, room = files_in(pyxc), 1
    command = "build", "--force", pyxc.write("m.pyx", "def answer(): return 43\n")
    while (done := pyxc(*command, expect=None, LD_PRELOAD=str(pyxc.folder / "full.lib"), ROOM=str(room))).returncode:
        assert (done.returncode, files_in(pyxc), answer(pyxc)) == (1, before, "42")
        assert "No space left on device" in done.stderr
        room = 2 * room + 1000
    assert room > 1
    assert answer(pyxc) == "43"


def test_a_read_only_folder_is_named(pyxc):
    assert "cannot write '/proc/m." in pyxc("build", pyxc.write("m.pyx", ANSWER), "-o", "/proc", expect=1).stderr


def test_a_loaded_module_is_never_changed_in_place(pyxc):
    pyxc("build", pyxc.write("m.pyx", ANSWER))
    pyxc.write("m.pyx", "other = list(range(9))\ndef answer(): return 43\n")
    code = f"import m, subprocess; subprocess.run([{str(pyxc.program)!r}, 'build', '-q', 'm.pyx']); print(m.answer())"
    assert (pyxc.evaluate(code), answer(pyxc)) == ("42", "43")


def test_builds_of_one_module_at_once_leave_one_of_them_whole(pyxc):
    pyxc.write("value.h", "")
    source = pyxc.write("m.pyx", FROM_HEADER)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda value: pyxc("build", "--force", source, f"-DVALUE={value}", CFLAGS="-O0"), "123"))
    assert answer(pyxc) in ("1", "2", "3")
    assert len(files_in(pyxc)) == 3
