"""A `build_ext` that translates Cython sources first. setuptools derives its own from it."""

from distutils.command.build_ext import build_ext as plain_build_ext
from typing import Any

from Cython.Build.Dependencies import cythonize


class build_ext(plain_build_ext):  # type: ignore[misc, unused-ignore]
    def initialize_options(self) -> None:
        super().initialize_options()
        self.cython_cplus = False
        self.cython_directives: dict[str, Any] | None = None
        self.cython_include_dirs: list[str] | None = None

    def cython_sources(self, sources: list[str], extension: Any) -> list[str]:
        """Gives `extension` what its translated sources need, and returns those."""
        extension.sources = sources
        (translated,) = cythonize(
            extension,
            language="c++" if self.cython_cplus or getattr(extension, "cython_cplus", False) else None,
            compiler_directives=self.cython_directives,
            include_path=[*(self.cython_include_dirs or ()), *getattr(extension, "cython_include_dirs", ()), "."],
        )
        vars(extension).update(vars(translated))
        return list(translated.sources)

    def build_extension(self, ext: Any) -> None:
        self.cython_sources(ext.sources, ext)
        super().build_extension(ext)


new_build_ext = build_ext
