#include "sema/python_names.h"

#include <string>

namespace pyxc::sema {
namespace {

constexpr std::string_view kBuiltinNames =
    " "
    "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError "
    "BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError "
    "ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception "
    "ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError "
    "ImportCycleError ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError "
    "KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError "
    "NotImplemented NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError "
    "ProcessLookupError PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError "
    "RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError "
    "TimeoutError True TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError "
    "UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError abs aiter "
    "all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright "
    "credits delattr dict dir divmod enumerate eval exec exit filter float format frozendict frozenset getattr "
    "globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max "
    "memoryview min next object oct open ord pow print property quit range repr reversed round sentinel set setattr "
    "slice sorted staticmethod str sum super tuple type vars zip ";

}  // namespace

bool is_predefined_in_python(std::string_view name) {
  if (name.starts_with("__") && name.ends_with("__")) return true;
  return kBuiltinNames.find(" " + std::string(name) + " ") != std::string_view::npos;
}

std::string_view builtin_names() { return kBuiltinNames; }

}  // namespace pyxc::sema
