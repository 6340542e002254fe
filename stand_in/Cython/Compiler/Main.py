"""The `cython` command, and `compile`, which does the same from Python."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from Cython import __version__
from Cython._translate import translate
from Cython.Compiler.Errors import CompileError
from Cython.Compiler.Options import CompilationOptions, default_options, parse_compile_time_env, parse_directive_list

__all__ = ["CompilationOptions", "CompilationResult", "compile", "default_options", "main", "setuptools_main"]

# These change only what Cython prints, how its C reads, or what it leaves out to save space.
FLAGS_WITHOUT_EFFECT = (
    *("-v", "--verbose", "-f", "--force", "-t", "--timestamps", "-a", "--annotate", "--annotate-fullc", "--fast-fail"),
    *("--gdb", "--line-directives", "--no-c-in-traceback", "-Werror", "--warning-errors", "-Wextra", "--warning-extra"),
    *("-l", "--create-listing", "-p", "--embed-positions", "-D", "--no-docstrings", "--cache", "--lenient"),
)
OPTIONS_WITHOUT_EFFECT = ("--cleanup", "--gdb-outdir", "--annotate-coverage", "--shared")


@dataclass
class CompilationResult:
    main_source_file: str
    c_file: str | None = None
    num_errors: int = 0


def output_for(source: Path, options: CompilationOptions) -> str:
    output = options.output_file or options.output_dir
    if output is None:
        return str(source.with_suffix(""))
    return os.path.join(output, source.stem) if os.path.isdir(output) else os.fspath(output)


def compile_single(source: str, options: CompilationOptions, full_module_name: str | None = None) -> CompilationResult:
    level = {"language_level": options.language_level} if options.language_level else {}
    try:
        translation = translate(
            source,
            output_for(Path(source), options),
            module_name=full_module_name or options.module_name,
            cplus=bool(options.cplus),
            include_path=options.include_path,
            directives=level | options.compiler_directives,
            compile_time_env=options.compile_time_env,
        )
    except CompileError:
        return CompilationResult(source, num_errors=1)
    if options.depfile:
        paths = [path.replace(" ", "\\ ") for path in (translation.output, *translation.depends)]
        Path(translation.output + ".dep").write_text(f"{paths[0]}: {' '.join(paths[1:])}\n")
    return CompilationResult(source, translation.output)


class CompilationResultSet(dict[str, CompilationResult]):
    @property
    def num_errors(self) -> int:
        return sum(result.num_errors for result in self.values())


def compile(
    source: str | Iterable[str],
    options: CompilationOptions | Mapping[str, Any] | None = None,
    full_module_name: str | None = None,
    **settings: Any,
) -> CompilationResult | CompilationResultSet:
    options = CompilationOptions(options, **settings)
    if isinstance(source, str):
        return compile_single(source, options, full_module_name)
    return CompilationResultSet({each: compile_single(each, options, full_module_name) for each in source})


def write_shared_module(output: str) -> int:
    """Cython can move its support code to a module that the others import. pyxc's need none, so this one is empty."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, Path(output).stem + ".pyx")
        source.touch()
        return compile_single(str(source), CompilationOptions(output_file=output)).num_errors


def add_language_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-2", dest="level", action="store_const", const="2")
    parser.add_argument("-3", "--3str", dest="level", action="store_const", const="3")
    parser.add_argument("-+", "--cplus", action="store_true")
    parser.add_argument("-X", "--directive", action="append", default=[], metavar="NAME=VALUE,...")
    parser.add_argument("-E", "--compile-time-env", action="append", default=[], metavar="NAME=VALUE,...")


def language_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        "language_level": arguments.level,
        "cplus": arguments.cplus,
        "compiler_directives": parse_directive_list(",".join(arguments.directive)),
        "compile_time_env": parse_compile_time_env(",".join(arguments.compile_time_env)),
    }


def parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="cython", description="pyxc, standing in for Cython.")
    parser.add_argument("sources", nargs="*")
    parser.add_argument("-V", "--version", action="version", version=f"Cython version {__version__}")
    parser.add_argument("-o", "--output-file")
    parser.add_argument("-I", "--include-dir", action="append", default=[])
    parser.add_argument("-M", "--depfile", action="store_true")
    parser.add_argument("-w", "--working")
    parser.add_argument("--module-name")
    parser.add_argument("--generate-shared", metavar="FILE")
    parser.add_argument(*FLAGS_WITHOUT_EFFECT, action="store_true", help="accepted, with no effect")
    parser.add_argument(*OPTIONS_WITHOUT_EFFECT, metavar="VALUE", help="accepted, with no effect")
    add_language_options(parser)
    arguments = parser.parse_intermixed_args(words)
    if not arguments.sources and not arguments.generate_shared:
        parser.error("give at least one source")
    return arguments


def main(command_line: Sequence[str] | int | None = None) -> None:
    """Builds call `main(command_line=1)`, which reads `sys.argv`, and expect it to exit if it fails."""
    arguments = parse(None if isinstance(command_line, int) else command_line)
    if arguments.working:
        os.chdir(arguments.working)
    results = compile(
        arguments.sources,
        output_file=arguments.output_file,
        module_name=arguments.module_name,
        include_path=arguments.include_dir,
        depfile=arguments.depfile,
        **language_settings(arguments),
    )
    if results.num_errors or (arguments.generate_shared and write_shared_module(arguments.generate_shared)):
        sys.exit(1)


setuptools_main = main

if __name__ == "__main__":
    main()
