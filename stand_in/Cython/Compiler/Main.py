"""The `cython` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from Cython import __version__
from Cython._translate import translate
from Cython.Compiler.Errors import CompileError

# These change only what Cython prints or how its C reads.
WITHOUT_EFFECT = (
    *("-v", "--verbose", "-f", "--force", "-t", "--timestamps", "-a", "--annotate", "--fast-fail", "--gdb"),
    *("--line-directives", "--no-c-in-traceback", "-Werror", "--warning-errors", "-Wextra", "--warning-extra"),
)


def add_language_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-2", dest="level", action="store_const", const="2")
    parser.add_argument("-3", "--3str", dest="level", action="store_const", const="3")
    parser.add_argument("-+", "--cplus", action="store_true")
    parser.add_argument("-X", "--directive", action="append", default=[], metavar="NAME=VALUE,...")


def chosen_directives(arguments: argparse.Namespace) -> dict[str, str]:
    settings = [each.partition("=") for group in arguments.directive for each in group.split(",") if each.strip()]
    level = {"language_level": arguments.level} if arguments.level else {}
    return level | {name.strip(): value.strip() for name, _, value in settings}


def parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="cython", description="pyxc, standing in for Cython.")
    parser.add_argument("sources", nargs="+")
    parser.add_argument("-V", "--version", action="version", version=f"Cython version {__version__}")
    parser.add_argument("-o", "--output-file")
    parser.add_argument("-I", "--include-dir", action="append", default=[])
    parser.add_argument("-M", "--depfile", action="store_true")
    parser.add_argument("-w", "--working")
    parser.add_argument("--module-name")
    parser.add_argument(*WITHOUT_EFFECT, action="store_true", help="accepted, with no effect")
    add_language_options(parser)
    return parser.parse_args(words)


def output_for(source: Path, arguments: argparse.Namespace) -> str:
    if arguments.output_file is None:
        return str(source.with_suffix(""))
    output = Path(arguments.output_file)
    return str(output / source.stem if output.is_dir() else output)


def main(words: Sequence[str] | None = None) -> int:
    arguments = parse(words)
    if arguments.working:
        os.chdir(arguments.working)
    for source in arguments.sources:
        try:
            translation = translate(
                source,
                output_for(Path(source), arguments),
                module_name=arguments.module_name,
                cplus=arguments.cplus,
                include_path=arguments.include_dir,
                directives=chosen_directives(arguments),
            )
        except CompileError:
            return 1
        if arguments.depfile:
            paths = [path.replace(" ", "\\ ") for path in (translation.output, *translation.depends)]
            Path(translation.output + ".dep").write_text(f"{paths[0]}: {' '.join(paths[1:])}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
