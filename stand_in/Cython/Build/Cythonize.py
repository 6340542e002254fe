"""The `cythonize` command."""

import argparse
from collections.abc import Sequence

from Cython.Build.Dependencies import cythonize
from Cython.Compiler.Main import add_language_options, language_settings


def main(args: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="cythonize", description="pyxc, standing in for Cython.")
    parser.add_argument("sources", nargs="+")
    parser.add_argument("-i", "--inplace", action="store_true")
    parser.add_argument("-b", "--build", action="store_true")
    parser.add_argument("-x", "--exclude", action="append", default=[])
    parser.add_argument("-q", "--quiet", action="store_true")
    parser.add_argument("-j", "--parallel", help="accepted, with no effect")
    parser.add_argument("-s", "--option", action="append", help="accepted, with no effect")
    parser.add_argument("-f", "--force", "-a", "--annotate", action="store_true", help="accepted, with no effect")
    parser.add_argument("--lenient", "--no-docstrings", action="store_true", help="accepted, with no effect")
    add_language_options(parser)
    arguments = parser.parse_intermixed_args(args)
    settings = language_settings(arguments)
    extensions = cythonize(arguments.sources, exclude=arguments.exclude, quiet=arguments.quiet, **settings)
    if arguments.inplace or arguments.build:
        from setuptools import setup

        command = ["build_ext", *(["--inplace"] if arguments.inplace else [])]
        setup(script_name="setup.py", script_args=command, ext_modules=extensions, packages=[])


if __name__ == "__main__":
    main()
