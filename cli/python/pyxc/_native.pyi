class Options:
    output: bytes
    python: bytes
    include_folders: list[bytes]
    library_folders: list[bytes]
    libraries: list[str]
    macros: list[str]
    directives: list[tuple[str, str]]
    jobs: int
    cplus: bool
    debug: bool
    force: bool

class Message:
    is_error: bool
    name: str
    file: str
    line: int
    column: int
    message: str
    hint: str
    rendered: str

class Outcome:
    module: str
    output: str
    from_cache: bool
    messages: list[Message]

def version() -> str: ...
def directive_problem(name: str, value: str, /) -> str: ...
def build(sources: list[bytes], options: Options, /) -> list[Outcome]: ...
def check(sources: list[bytes], options: Options, /) -> list[Outcome]: ...
