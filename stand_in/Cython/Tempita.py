"""The template language, from the Tempita library."""

try:
    from tempita import Template, TemplateError, bunch, looper, sub
except ImportError as error:
    raise ImportError("this build uses templates; run `pip install Tempita`") from error

__all__ = ["Template", "TemplateError", "bunch", "looper", "sub"]
