// Errors and warnings about the user's input, and remarks about what the optimiser did with it.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/source.h"

namespace pyxc {

enum class Diag : uint8_t {
#define PYXC_DIAGNOSTIC(enumerator, name) enumerator,
#include "base/diagnostic_codes.def"
#undef PYXC_DIAGNOSTIC
};

std::string_view diagnostic_name(Diag code);

enum class Severity : uint8_t { Warning, Error };

struct Diagnostic {
  Severity severity;
  Diag code;
  Loc loc;
  std::string message;
  std::string hint;

  void with_hint(std::string text) { hint = std::move(text); }
};

class Diagnostics {
 public:
  template <typename... Args>
  Diagnostic& error(Diag code, Loc loc, fmt::format_string<Args...> format, Args&&... args) {
    return add({Severity::Error, code, loc, fmt::format(format, std::forward<Args>(args)...), {}});
  }

  template <typename... Args>
  Diagnostic& warning(Diag code, Loc loc, fmt::format_string<Args...> format, Args&&... args) {
    return add({Severity::Warning, code, loc, fmt::format(format, std::forward<Args>(args)...), {}});
  }

  // A repeat of an earlier diagnostic, as each instance of a generic function gives, is kept once.
  Diagnostic& add(Diagnostic diagnostic);
  bool has_errors() const;
  const std::deque<Diagnostic>& all() const { return all_; }

 private:
  std::deque<Diagnostic> all_;
};

// "file:line:col: error: message", the source line, a caret and the hint.
std::string render(const Diagnostic& diagnostic, const SourceManager& sources);

// What a pass did or declined to do, in the user's terms. If `pass` is "parallel", "fuse" or "devices" and `loc` is
// that of a loop, the report also shows it as that loop's verdict.
struct Remark {
  enum class Kind : uint8_t { Done, Missed };
  Kind kind;
  Loc loc;
  std::string pass;
  std::string message;
  std::string function;  // the C name of the instance that it is about; empty if it holds for all
};

using Remarks = std::vector<Remark>;

// A broken invariant of the compiler itself. The driver reports it as an internal error.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

}  // namespace pyxc
