"""The pyxc package: building strings, the report, the import hook and the cell magic."""

import pytest


def test_a_string_is_built_and_each_version_loads(pyxc, script):
    pyxc.write("factor.h", "#define FACTOR 2")
    script(
        """
        import json, pathlib, pickle, traceback, pyxc
        TEXT = '''
        cdef extern from "factor.h":
            int FACTOR
        def scale(int x):
            return FACTOR * x // DIVISOR
        '''
        first = pyxc.build_string(TEXT, "scaling", compile_time_env={"DIVISOR": 1})
        old = first.load()
        assert (old.__name__, old.scale(21), first.source.read_text()) == ("scaling", 42, TEXT)
        assert pickle.loads(pickle.dumps(old.scale)) is old.scale
        assert pyxc.build_string(TEXT, "scaling", compile_time_env={"DIVISOR": 1}).cached

        pathlib.Path("factor.h").write_text("#define FACTOR 3")
        again = pyxc.build_string(TEXT, "scaling", compile_time_env={"DIVISOR": 1})
        assert again.path == first.path
        assert (again.load().scale(21), old.scale(21)) == (63, 42)

        failing = pyxc.build_string("def fail():\\n    raise KeyError('why')\\n", language="python")
        try:
            failing.load().fail()
        except KeyError:
            shown = traceback.format_exc()
        assert "raise KeyError('why')" in shown, shown
        report = json.loads(pyxc.annotate(failing.source, format="json"))
        assert report["lines"][1]["python_calls"]
        with open("run.txt", "w") as profile:
            print(f"f ({failing.source}:2) 3", file=profile)
        report = json.loads(pyxc.annotate(failing.source, format="json", profile="run.txt", line_tables=True))
        assert report["lines"][1]["time_share"] == 1
        """
    )
    assert pyxc.modules() == []


def test_the_diagnostics_of_a_string_are_objects(script):
    script(
        """
        import pickle, pytest, pyxc
        (error,) = pyxc.check_string("x = 1\\ncdef missing y\\n")
        assert (error.severity, error.name, error.line, error.column) == ("error", "undeclared-name", 2, 6)
        assert pyxc.check_string("cdef int x") == [] != pyxc.check_string("cdef int x", language="python")
        with pytest.raises(pyxc.BuildError) as raised:
            pyxc.build_string("x = 1\\ncdef missing y\\n")
        assert raised.value.diagnostics == [error] == pickle.loads(pickle.dumps(raised.value)).diagnostics
        for wrong in ({"name": "../up"}, {"language": "c"}, {"cpu": "fast"}, {"directives": {"no_such": 1}}):
            pytest.raises(ValueError, pyxc.build_string, "", **wrong)
        pytest.raises(TypeError, pyxc.check_string, "", include_dirs="one")
        pytest.raises(TypeError, pyxc.install_import_hook, no_such=1)
        """
    )


def test_the_import_hook_builds_what_is_imported(pyxc, script):
    pyxc.write("pack/__init__.pyx", "from .halves import halve\n")
    pyxc.write("pack/halves.pyx", "def halve(int x): return x // 2\nhere = __file__\n")
    pyxc.write("pack/hot.py", "value = 1\n")
    pyxc.write("pack/cold.py", "value = 2\n")
    pyxc.write("bad.pyx", "cdef missing y\n")
    pyxc.write("later/shadowed.pyx", "not Cython at all\n")
    pyxc.write("shadowed.py", "")
    script(
        """
        import importlib.util, os, sys, pytest, pyxc
        sys.path.append("later")
        assert importlib.util.find_spec("bad") is None
        pyxc.install_import_hook(py_modules=["pack.h*"], directives={"cdivision": True})
        import pack.cold, pack.hot, shadowed
        assert pack.halve(-7) == -3
        assert (pack.halves.here, pack.__path__) == (os.path.abspath("pack/halves.pyx"), [os.path.abspath("pack")])
        assert [hasattr(each, "__pyxc_version__") for each in (pack, pack.hot, pack.cold)] == [True, True, False]
        with pytest.raises(ImportError) as raised:
            import bad
        assert (raised.value.name, raised.value.diagnostics[0].line) == ("bad", 1)
        assert "bad.pyx:1:6: error" in str(raised.value)

        with open("pack/halves.pyx", "w") as source:
            source.write("def halve(x): return x / 2")
        del sys.modules["pack.halves"]
        assert importlib.import_module("pack.halves").halve(-7) == -3.5
        pyxc.uninstall_import_hook()
        assert importlib.util.find_spec("bad") is None
        """
    )
    assert pyxc.modules() == []


def test_the_cell_magic_imports_names_and_shows_the_report(script):
    pytest.importorskip("IPython")
    script(
        """
        import html, os
        os.environ["IPYTHONDIR"] = "ipython"
        from IPython.core.interactiveshell import InteractiveShell
        from IPython.utils.capture import capture_output
        shell = InteractiveShell.instance()
        def run(cell):
            with capture_output() as captured:
                return shell.run_cell(cell).success, captured
        assert run("%load_ext pyxc")[0]

        succeeded, captured = run("%%pyxc -a -X cdivision=True\\ndef halve(int x):\\n    return x // 2\\n")
        assert succeeded and shell.user_ns["halve"](-7) == -3, captured.stdout + captured.stderr
        (report,) = captured.outputs
        assert "<iframe" in report.data["text/html"] and "return x // 2" in html.unescape(report.data["text/html"])
        succeeded, captured = run("%%pyxc\\ndef halve(int x):\\n    return x // 2\\n")
        assert (shell.user_ns["halve"](-7), captured.outputs) == (-4, [])

        succeeded, captured = run("%%pyxc\\nx = 1\\ncdef missing y\\n")
        assert not succeeded and ":2:6: error" in captured.stdout and "Traceback" not in captured.stdout
        succeeded, captured = run("%%pyxc --no-such\\nx = 1\\n")
        assert not succeeded and "unrecognized arguments: --no-such" in captured.stderr
        """
    )
