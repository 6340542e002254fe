// Source text to syntax trees. Errors go to the Diagnostics; a statement that has one is left out of the tree.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostics.h"
#include "syntax/ast.h"

namespace pyxc::syntax {

// Adds a file's bytes to `sources` as UTF-8 with "\n" line ends, honouring a byte-order mark or a coding comment.
// Bytes that cannot be decoded are reported and replaced.
FileId decode_source(std::string path, std::string_view bytes, SourceManager& sources, Diagnostics& diagnostics);

// The two things that need Unicode's tables, which pyxc does not carry: the driver asks the target Python.
enum class UnicodeQuery : uint8_t {
  CharacterNamed,  // the character of `\N{text}`
  Identifier,      // the NFKC form of `text`, if it is an identifier
};

struct ParseOptions {
  bool cython = true;  // false for a .py file
  bool pxd = false;
  int language_level = 3;  // a `# cython: language_level` comment overrides it
  // Finds and decodes the file of `include "name"`, written at `from`. The parser reports it if there is none.
  std::function<std::optional<FileId>(const std::string& name, Loc from)> resolve_include;
  // Gives UTF-8, or nothing if there is no answer. If it is not set, names stay as written and `\N` is refused.
  std::function<std::optional<std::string>(UnicodeQuery query, const std::string& text)> ask_unicode;
};

Module parse_module(FileId file, const ParseOptions& options, const SourceManager& sources, Tree& tree,
                    Diagnostics& diagnostics);

// For text inside a string, such as an annotation. Every node is placed at `loc`. Null if it does not parse; nothing
// is reported.
const Expr* parse_expression(std::string_view text, Loc loc, const ParseOptions& options, Tree& tree);
const TypeExpr* parse_type(std::string_view text, Loc loc, Tree& tree);

// For code that the compiler writes itself, with every node placed at `loc`. A syntax error is an InternalError.
Block parse_statements(std::string_view text, Loc loc, const ParseOptions& options, Tree& tree);

}  // namespace pyxc::syntax
