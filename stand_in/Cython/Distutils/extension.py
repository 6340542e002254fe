"""An extension that carries its own settings for the translator."""

from distutils.extension import Extension as PlainExtension
from typing import Any


class Extension(PlainExtension):  # type: ignore[misc, unused-ignore]
    def __init__(self, name: str, sources: list[str], *arguments: Any, **options: Any) -> None:
        own = {key: options.pop(key) for key in list(options) if key.startswith("cython_")}
        super().__init__(name, sources, *arguments, **options)
        vars(self).update({key: value for key, value in own.items() if value is not None})
