class Options:
    output: bytes
    python: bytes
    module_name: str
    include_folders: list[bytes]
    library_folders: list[bytes]
    libraries: list[str]
    devices: list[str]
    macros: list[str]
    directives: list[tuple[str, str]]
    without_objects: list[str]
    jobs: int
    cplus: bool
    native_cpu: bool
    strict: bool
    type_stubs: bool
    debug: bool
    line_tables: bool
    profile: bytes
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
    source: str
    module: str
    output: str
    from_cache: bool
    messages: list[Message]

def version() -> str: ...
def stand_in_folder() -> str: ...
def workspace(key: bytes, /) -> str: ...
def directive_problem(name: str, value: str, /) -> str: ...
def build(sources: list[bytes], options: Options, /) -> list[Outcome]: ...
def annotate(source: bytes, as_json: bool, options: Options, /) -> tuple[list[Outcome], str]: ...
def check(sources: list[bytes], options: Options, /) -> list[Outcome]: ...
