from ._spread import deviation

__all__ = ["deviation"]
