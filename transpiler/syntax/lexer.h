// Source text to tokens. Literals are delimited here and decoded by the parser.
#pragma once

#include <string_view>
#include <vector>

#include "base/diagnostics.h"

namespace pyxc::syntax {

enum class Tok : uint8_t {
  End,
  Newline,
  Indent,
  Dedent,
  Invalid,  // the lexer has reported it
  Name,
  Number,
  String,
  // An f-string or t-string is a start (prefix and quotes), then text and `{` fields `}` as tokens, then an end.
  FormatStart,
  FormatText,
  FormatEnd,
#define PYXC_KEYWORD(name, text) name,
#define PYXC_OPERATOR(name, text) name,
#include "syntax/tokens.def"
#undef PYXC_KEYWORD
#undef PYXC_OPERATOR
};

struct Token {
  Tok kind;
  Loc loc;
  std::string_view text;  // points into the source
};

// Empty for a kind that has no fixed spelling.
std::string_view token_spelling(Tok kind);
bool is_keyword(Tok kind);

// Every logical line ends in a Newline, every Indent has its Dedent, and the last token is End.
std::vector<Token> tokenize(std::string_view text, FileId file, std::vector<Diagnostic>& errors);

}  // namespace pyxc::syntax
