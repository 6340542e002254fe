"""The exceptions that builds catch."""


class PyrexError(Exception):
    pass


class CompileError(PyrexError):
    """A module did not compile. pyxc has already printed why."""

    def __init__(self, position: object = None, message: str = "") -> None:
        super().__init__(message)
