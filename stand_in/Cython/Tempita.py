"""The template language that some builds use to write their sources."""

import os
import sys

# The script that imports this is often called tempita.py, and would hide the library.
_path = sys.path[:]
sys.path[:] = [folder for folder in _path if not os.path.isfile(os.path.join(folder, "tempita.py"))]
try:
    from tempita import Template, TemplateError, bunch, looper, sub
except ImportError as error:
    raise ImportError("this build uses templates; run `pip install Tempita`") from error
finally:
    sys.path[:] = _path

__all__ = ["Template", "TemplateError", "bunch", "looper", "sub"]
