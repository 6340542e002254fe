"""A `build_ext` that translates Cython sources first. setuptools derives its own from it."""

import os
from collections import ChainMap
from collections.abc import Callable
from distutils.command.build_ext import build_ext as plain_build_ext
from itertools import chain
from typing import Any, ClassVar

from Cython.Build.Dependencies import cythonize
from Cython.Compiler.Options import parse_compile_time_env, parse_directive_list

WITHOUT_EFFECT = ("cython-create-listing", "cython-line-directives", "cython-gen-pxi", "cython-gdb")


class build_ext(plain_build_ext):  # type: ignore[misc, unused-ignore]
    user_options: ClassVar = [
        *plain_build_ext.user_options,
        ("cython-cplus", None, "generate C++"),
        ("cython-include-dirs=", None, "folders of .pxd and included files"),
        ("cython-directives=", None, "directives, as NAME=VALUE,..."),
        ("cython-compile-time-env=", None, "compile-time names, as NAME=VALUE,..."),
        ("cython-c-in-temp", None, "put the generated files in the build folder"),
        *((name, None, "accepted, with no effect") for name in WITHOUT_EFFECT),
    ]
    boolean_options: ClassVar = [*plain_build_ext.boolean_options, "cython-cplus", "cython-c-in-temp", *WITHOUT_EFFECT]

    def initialize_options(self) -> None:
        super().initialize_options()
        for name, _, _ in build_ext.user_options:
            if name.startswith("cython-"):
                setattr(self, name.rstrip("=").replace("-", "_"), None)

    def cython_sources(self, sources: list[str], extension: Any) -> list[str]:
        """Gives `extension` what its translated sources need, and returns those."""

        def both(name: str, parse: Callable[[str], Any] = str) -> list[Any]:
            values = [getattr(owner, f"cython_{name}", None) for owner in (self, extension)]
            return [parse(value) if isinstance(value, str) else value for value in values if value]

        extension.sources = sources
        (translated,) = cythonize(
            extension,
            language="c++" if both("cplus") else None,
            compiler_directives=ChainMap(*reversed(both("directives", parse_directive_list))),
            compile_time_env=ChainMap(*reversed(both("compile_time_env", parse_compile_time_env))),
            include_path=[*chain(*both("include_dirs", lambda text: text.split(os.pathsep))), ".", *self.include_dirs],
            build_dir=self.build_temp if both("c_in_temp") else None,
        )
        vars(extension).update(vars(translated))
        return list(translated.sources)

    def build_extension(self, ext: Any) -> None:
        self.cython_sources(ext.sources, ext)
        super().build_extension(ext)


new_build_ext = build_ext
