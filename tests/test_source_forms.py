"""How a file was saved and where it lies make no difference, and none of its text can act as anything but text."""

import ast
import shutil

import pytest
from harness import TESTS

FILES = {
    "m.pyx": '''# cython: cdivision=True
# distutils: define_macros = SCALE=3
"""Größe
in two lines."""
include "part.pxi"
cdef extern from *:
    """
    #define TWICE(x) \\
        (2 * (x))
    """
    int TWICE(int)

cdef int half(int größe):
    if größe < 0:
        return TWICE(größe) // \\
            4
    return größe // 2

def text():
    return f"""é{half(-3)}
""", ADDED
''',
    "m.pxd": "# é\ncdef int half(int größe)\n",
    "part.pxi": "ADDED = 'ü'\n",
    "k.py": "from numba import njit\n\n\n@njit\ndef doppelté(x):\n    return 2 * x\n",
    "k.kernels": "# é\nversion 1\ncall doppelté(int64)\n",
}

FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3).encode(),
    "tabs": lambda text: (
        text.replace("    return", "\treturn").replace("    if", "\tif").replace("    \t", "\t\t").encode()
    ),
    "form feeds": lambda text: text.replace("\n\n", "\n\f\n").replace("\ncall", "\n\fcall").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: text.replace(":\n", ":  \n").replace("64)\n", "64) \t\n").encode(),
    "decomposed names": lambda text: (
        text.replace("größe", "gro\u0308ße").replace("l doppelté", "l doppelte\u0301").encode()
    ),
}

# Ends a string or a comment of C, continues a line, is a trigraph or a format, or means something to a shell.
UNRULY = "\" ' */ // ??/ %s %n {} $x $(false) `false` \\\\ \\ \r \n#error\n é \U0001f600 \\"


def code_of(pyxc, folder, encode):
    (pyxc.folder / folder).mkdir()
    for name, text in FILES.items():
        (pyxc.folder / folder / name).write_bytes(encode(text))
    return [pyxc("dump", "--stage", "code", f"{folder}/{name}").stdout for name in ("m.pyx", "k.py")]


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_same_code(pyxc, form):
    assert code_of(pyxc, "saved", FORMS[form]) == code_of(pyxc, "clean", str.encode)


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "iso8859_15", "mac_roman", "cp850", "UTF8", "utf-8-sig"])
def test_a_coding_line_gives_the_same_code(pyxc, encoding):
    saved = code_of(pyxc, "saved", lambda text: f"# -*- coding: {encoding} -*-\n{text}".encode(encoding))
    assert saved == code_of(pyxc, "clean", lambda text: f"#\n{text}".encode())


def test_utf_16_is_named(pyxc):
    (pyxc.folder / "m.py").write_bytes("x = 1\n".encode("utf-16"))
    errors = pyxc("check", "m.py", expect=1).stderr
    assert errors.startswith("m.py:1:1: error: the file is saved as UTF-16")
    assert errors.count("error:") == 1


@pytest.mark.parametrize("options", [[], ["--debug"]], ids=["plain", "debug"])
def test_strings_names_and_paths_stay_text(pyxc, options):
    folder = "-a \"b\" 'é' $(false) #;%s\\c"
    included = '* " %s.pxi'
    pyxc.write(f"{folder}/{included}", "def fails(): raise ValueError\n")
    pyxc.write(f"{folder}/own.h", "static int own(void) { return 5; }\n")
    source = f"""
        # distutils: extra_compile_args = -trigraphs
        # */ \\
        include {included!r}
        cdef extern from "own.h":
            int own()
        cdef struct register:
            int auto, errno, größe
        cdef class unix:
            {UNRULY!r}
            cdef public int linux
            cpdef int switch(self, int EOF=1, default={UNRULY!r}):
                {UNRULY!r}
                return EOF
        def texts(int 数, int 値, int v_0=0, int _t0=0):
            {UNRULY!r}
            cdef const char* text = {UNRULY.encode()!r}
            cdef register NULL_ = register(数, 値, own())
            return text.decode(), f"{{数}}" {UNRULY!r}, NULL_
    """
    module = pyxc.write(f"{folder}/größe.pyx", source)
    pyxc("build", module, "-o", "out", *options)
    seen = pyxc.evaluate(
        "import größe as m, traceback\n"
        "try: m.fails()\n"
        "except ValueError as error: path = traceback.extract_tb(error.__traceback__)[-1].filename\n"
        "print(ascii([*m.texts(1, 2), m.texts.__doc__, m.unix.__doc__, m.unix().switch(), path]))",
        PYTHONPATH="out",
    )
    fields = {"auto": 1, "errno": 2, "größe": 5}
    assert ast.literal_eval(seen) == [UNRULY, "1" + UNRULY, fields, UNRULY, UNRULY, 1, included]
    assert pyxc("build", module, "-o", "out", *options).stdout.endswith("(cached)\n")


def test_the_message_of_a_kernel_stays_text(pyxc):
    source = f"from numba import njit\n@njit('(i8,)')\ndef f(x):\n    raise ValueError({UNRULY!r} + f'{{x}}%d')\n"
    pyxc("build", pyxc.write("m.py", source))
    seen = pyxc.evaluate("import m\ntry: m.f(7)\nexcept ValueError as error: print(ascii(str(error)))")
    assert ast.literal_eval(seen) == UNRULY + "7%d"


def test_options_stay_text_in_the_build_script(pyxc):
    pyxc("generate", pyxc.write("m.py", "x = 1\n"), "-o", "out", f"-DA={UNRULY}", f"-l{UNRULY}")
    script = ast.parse((pyxc.folder / "out/setup.py").read_bytes())
    assert [node.value for node in ast.walk(script) if isinstance(node, ast.Constant)].count(UNRULY) == 2


@pytest.mark.parametrize("header", ['a.h"\n#error "', 'a.h" b', "<a.h> b", "<a.h", "a.h\r", "a\\"])
@pytest.mark.parametrize("statement", ["cdef extern from {!r}:\n    pass", "from {!r} cimport f", "cimport {!r} as a"])
def test_the_name_of_a_header_stays_on_its_line(pyxc, statement, header):
    errors = pyxc("check", pyxc.write("m.pyx", statement.format(header)).name, expect=1).stderr
    assert errors.startswith("m.pyx:1:") and "cannot be the name of a header" in errors


def test_the_name_of_a_module_is_a_name(pyxc):
    pyxc.write("m.py", "")
    errors = pyxc("translate", "m.py", "-o", "m.c", "--module-name", "m(void); int x", expect=1).stderr
    assert "is not a module name" in errors


def test_a_python_file_may_have_hyphens_in_its_name(pyxc):
    pyxc("build", pyxc.write("a-b.py", "x = 1\n"), "-o", "out")
    assert pyxc.evaluate("m = __import__('a-b'); print(m.__name__, m.x)", PYTHONPATH="out") == "a-b 1"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_input_gives_the_same_bytes_in_any_folder(pyxc):
    """The second run has translated other modules first, so its nodes lie in another order in memory."""
    names = ["views/acquire.pyx", "statements/exception_flow.py", "kernels/declared.py"]
    outputs = []
    for folder, order in (("one", names), ("another/pläce of its own", names[::-1])):
        (pyxc.folder / folder).mkdir(parents=True)
        for name in [*names, "kernels/declared.kernels"]:
            shutil.copy(TESTS / "run" / name, pyxc.folder / folder)
        sources = [f"{folder}/{name.partition('/')[2]}" for name in order]
        pyxc("generate", "-j1", *sources, "-o", f"{folder}/out/project")
        pyxc.write(f"{folder}/own.c", "#include <assert.h>\nconst char *own(void) { return __FILE__; }\n")
        source = '# distutils: sources = own.c\ncdef extern const char *own()\ninclude "part.pxi"\n'
        pyxc.write(f"{folder}/part.pxi", "def f(): return own()\n")
        module = pyxc.write(f"{folder}/m.pyx", source)
        pyxc("build", module, "--force", "--pyi", "-o", f"{folder}/out")
        outputs.append(contents(pyxc.folder / folder / "out"))
    assert [name for name in outputs[0] if outputs[0][name] != outputs[1].get(name)] == []
