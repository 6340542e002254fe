"""The `cythonize` command."""

import argparse
from collections.abc import Sequence

from Cython.Build.Dependencies import cythonize
from Cython.Compiler.Main import add_language_options, chosen_directives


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
    add_language_options(parser)
    arguments = parser.parse_args(args)
    extensions = cythonize(
        arguments.sources,
        exclude=arguments.exclude,
        quiet=arguments.quiet,
        language="c++" if arguments.cplus else None,
        compiler_directives=chosen_directives(arguments),
    )
    if arguments.inplace or arguments.build:
        from setuptools import setup

        command = ["build_ext", *(["--inplace"] if arguments.inplace else [])]
        setup(script_name="setup.py", script_args=command, ext_modules=extensions, packages=[])


if __name__ == "__main__":
    main()
