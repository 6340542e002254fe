"""The `%%pyxc` cell magic of IPython and Jupyter."""

import argparse
import ast
import html
import shlex
import sys
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.display import display

from pyxc._api import Options, annotate, build_string, from_current_folder

# In pixels, as the report's style sets them.
HEADER_HEIGHT = 400
LINE_HEIGHT = 22
TALLEST = 760


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def make_parser() -> Parser:
    description = "Compile the cell with pyxc, and import its public names."
    parser = Parser(prog="%%pyxc", description=description, add_help=False)
    parser.add_argument("-a", "--annotate", action="store_true", help="show the optimisation report")
    parser.add_argument("-n", "--name", default="", help="the module's name")
    parser.add_argument("--py", action="store_true", help="read the cell as a .py file, not a .pyx")
    for flag, name, text in [
        ("-I", "DIR", "look here for .pxd files, included files and C headers"),
        ("-L", "DIR", "look here for libraries"),
        ("-l", "NAME", "link this library"),
        ("-D", "NAME[=VALUE]", "define a C macro"),
        ("-X", "NAME=VALUE", "set directives"),
        ("-E", "NAME=VALUE", "give a compile-time name a Python literal"),
    ]:
        parser.add_argument(flag, action="append", default=[], metavar=name, help=text)
    for level in "23":
        text = f"read the cell as Python {level}"
        parser.add_argument(f"-{level}", dest="X", action="append_const", const=f"language_level={level}", help=text)
    parser.add_argument("-+", "--cplus", action="store_true", help="compile as C++, and link its standard library")
    parser.add_argument("--cpu", choices=["portable", "native"], default="portable", help="the CPUs to build for")
    parser.add_argument("--strict", action="store_true", help="forbid a kernel to fall back to Python objects")
    parser.add_argument("--debug", action="store_true", help="do not optimise, and record the cell's lines")
    parser.add_argument("-f", "--force", action="store_true", help="compile even if the module is in the cache")
    return parser


def name_and_value(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise ValueError(f"write {setting!r} as NAME=VALUE")
    return name.strip(), value.strip()


def options_of(arguments: argparse.Namespace) -> Options:
    return Options(
        include_dirs=arguments.I,
        library_dirs=arguments.L,
        libraries=arguments.l,
        macros=arguments.D,
        directives=dict(name_and_value(each) for settings in arguments.X for each in settings.split(",")),
        compile_time_env={name: ast.literal_eval(value) for name, value in map(name_and_value, arguments.E)},
        cplus=arguments.cplus,
        cpu=arguments.cpu,
        strict=arguments.strict,
        debug=arguments.debug,
        force=arguments.force,
    )


def show_report(page: str, lines: int) -> None:
    """In a frame, so that its style and the notebook's leave each other alone."""
    height = min(HEADER_HEIGHT + LINE_HEIGHT * lines, TALLEST)
    # In a frame with no address, a link to a line would otherwise load the notebook there.
    page = page.replace("<style>", '<base href="about:srcdoc"><style>', 1)
    frame = (
        f'<div style="height: {height}px; resize: vertical; overflow: hidden"><iframe sandbox="allow-scripts" '
        f'title="pyxc report" style="width: 100%; height: 100%; border: 0" srcdoc="{html.escape(page)}"></iframe></div>'
    )
    display({"text/html": frame, "text/plain": "<pyxc's report, which needs a front end that shows HTML>"}, raw=True)


def register(shell: Any) -> None:
    parser = make_parser()

    def pyxc(line: str, cell: str) -> None:
        try:
            arguments = parser.parse_args(shlex.split(line))
            options = options_of(arguments)
            built = build_string(cell, arguments.name, language="python" if arguments.py else "cython", **options)
        except (ValueError, SyntaxError) as error:
            raise UsageError(str(error)) from None
        for warning in built.warnings:
            print(warning, file=sys.stderr)
        if arguments.annotate:
            show_report(annotate(built.source, **from_current_folder(options)), len(cell.splitlines()))
        module = built.load()
        names = getattr(module, "__all__", [name for name in vars(module) if not name.startswith("__")])
        shell.push({name: getattr(module, name) for name in names})

    pyxc.__doc__ = parser.format_help()
    shell.register_magic_function(pyxc, "cell")
