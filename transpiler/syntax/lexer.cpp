#include "syntax/lexer.h"

#include <algorithm>
#include <cstring>

namespace pyxc::syntax {
namespace {

struct FixedToken {
  Tok kind;
  const char* text;
  size_t size;
};

#define PYXC_FIXED(name, text) {Tok::name, text, sizeof(text) - 1},
#define PYXC_SKIPPED(name, text)
constexpr FixedToken kKeywords[] = {
#define PYXC_KEYWORD PYXC_FIXED
#define PYXC_OPERATOR PYXC_SKIPPED
#include "syntax/tokens.def"
#undef PYXC_KEYWORD
#undef PYXC_OPERATOR
};
constexpr FixedToken kOperators[] = {
#define PYXC_KEYWORD PYXC_SKIPPED
#define PYXC_OPERATOR PYXC_FIXED
#include "syntax/tokens.def"
#undef PYXC_KEYWORD
#undef PYXC_OPERATOR
};
#undef PYXC_FIXED
#undef PYXC_SKIPPED

constexpr size_t kMaxOpenBrackets = 200;
constexpr int kTabWidth = 8;

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_decimal_digit(c) ||
         static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  Lexer(std::string_view text, FileId file, std::vector<Diagnostic>& errors)
      : next_(text.data()), end_(text.data() + text.size()), line_start_(next_), file_(file), errors_(errors) {
    tokens_.reserve(text.size() / 4 + 4);
  }

  std::vector<Token> run() {
    while (start_line()) lex_logical_line();
    for (size_t level = 1; level < indents_.size(); ++level) add(Tok::Dedent, next_, here());
    add(Tok::End, next_, here());
    return std::move(tokens_);
  }

 private:
  // Two measures, with a tab as 8 columns and as 1, must order the lines alike.
  struct Indentation {
    int columns = 0;
    int characters = 0;
  };

  struct Quoting {
    char quote;
    bool triple;
    bool raw;
    Loc start;
  };

  char peek(size_t ahead = 0) const { return ahead < static_cast<size_t>(end_ - next_) ? next_[ahead] : '\0'; }
  Loc here() const { return {file_, line_, static_cast<uint32_t>(next_ - line_start_ + 1)}; }

  void advance() {
    if (*next_++ != '\n') return;
    ++line_;
    line_start_ = next_;
  }

  void add(Tok kind, const char* start, Loc loc) {
    tokens_.push_back({kind, loc, {start, static_cast<size_t>(next_ - start)}});
  }

  void report(Loc loc, std::string message, std::string hint) {
    errors_.push_back({Severity::Error, Diag::Syntax, loc, std::move(message), std::move(hint)});
  }

  void invalid(Loc loc, std::string message, std::string hint) {
    report(loc, std::move(message), std::move(hint));
    add(Tok::Invalid, next_, loc);
  }

  void skip_to_line_end() {
    while (next_ != end_ && *next_ != '\n') ++next_;
  }

  // Skips blank lines and gives Indent or Dedent tokens. False at the end of the text.
  bool start_line() {
    for (;;) {
      Indentation indent;
      for (;; advance()) {
        const char c = peek();
        if (c == ' ') {
          indent = {indent.columns + 1, indent.characters + 1};
        } else if (c == '\t') {
          indent = {(indent.columns / kTabWidth + 1) * kTabWidth, indent.characters + 1};
        } else if (c == '\f') {
          indent = {};
        } else if (c == '\\' && peek(1) == '\n' && indent.columns == 0) {
          advance();
        } else {
          break;
        }
      }
      if (peek() == '#') skip_to_line_end();
      if (next_ == end_) return false;
      if (*next_ != '\n') {
        change_indentation(indent);
        return true;
      }
      advance();
    }
  }

  void change_indentation(Indentation indent) {
    bool consistent = true;
    if (indent.columns > indents_.back().columns) {
      consistent = indent.characters > indents_.back().characters;
      indents_.push_back(indent);
      add(Tok::Indent, next_, here());
    } else {
      while (indents_.size() > 1 && indent.columns <= indents_[indents_.size() - 2].columns) {
        indents_.pop_back();
        add(Tok::Dedent, next_, here());
      }
      if (indent.columns != indents_.back().columns) {
        report(here(), "unindent does not match any outer indentation level",
               "line it up with the block that it belongs to");
        indents_.back() = indent;
      }
      consistent = indent.characters == indents_.back().characters;
    }
    if (!consistent) report(here(), "inconsistent use of tabs and spaces in indentation", "indent with spaces only");
  }

  void lex_logical_line() {
    for (;;) {
      skip_blanks();
      if (next_ == end_) break;
      if (*next_ != '\n') {
        lex_token();
      } else if (brackets_.empty() || next_line_starts_statement()) {
        break;
      } else {
        advance();
      }
    }
    if (!brackets_.empty()) {
      const Token opening = brackets_.back();
      invalid(opening.loc, fmt::format("'{}' was never closed", opening.text),
              fmt::format("add the matching '{}'", closing_bracket(opening.kind)));
      brackets_.clear();
    }
    add(Tok::Newline, next_, here());
    if (next_ != end_) advance();
  }

  void skip_blanks() {
    while (next_ != end_) {
      const char c = *next_;
      if (c == ' ' || c == '\t' || c == '\f') {
        ++next_;
      } else if (c == '#') {
        skip_to_line_end();
      } else if (c == '\\' && peek(1) == '\n') {
        ++next_;
        advance();
      } else {
        break;
      }
    }
  }

  // Keeps one unclosed bracket from swallowing the rest of the file: these words cannot stand inside brackets.
  bool next_line_starts_statement() const {
    const char* start = next_ + 1;
    while (start != end_ && (*start == ' ' || *start == '\t')) ++start;
    const char* stop = start;
    while (stop != end_ && is_name_character(*stop)) ++stop;
    switch (word_kind(start, stop)) {
      case Tok::Def:
      case Tok::Class:
      case Tok::Return:
      case Tok::While:
      case Tok::Try:
      case Tok::Import:
      case Tok::Raise:
      case Tok::Assert:
      case Tok::Elif:
      case Tok::Pass: return true;
      default: break;
    }
    const std::string_view rest(start, end_ - start);
    return start == next_ + 1 && (rest.starts_with("cdef ") || rest.starts_with("cpdef "));
  }

  static Tok word_kind(const char* start, const char* stop) {
    const size_t size = stop - start;
    for (const FixedToken& keyword : kKeywords) {
      if (keyword.size == size && keyword.text[0] == *start && std::memcmp(keyword.text, start, size) == 0) {
        return keyword.kind;
      }
    }
    return Tok::Name;
  }

  static char closing_bracket(Tok opening) {
    if (opening == Tok::LeftParen) return ')';
    return opening == Tok::LeftBracket ? ']' : '}';
  }

  void lex_token() {
    const char c = *next_;
    if (is_decimal_digit(c) || (c == '.' && is_decimal_digit(peek(1)))) {
      lex_number();
    } else if (is_name_character(c) || c == '"' || c == '\'') {
      lex_word_or_string();
    } else {
      lex_operator();
    }
  }

  void lex_word_or_string() {
    const char* start = next_;
    const Loc loc = here();
    while (next_ != end_ && is_name_character(*next_)) ++next_;
    if (peek() == '"' || peek() == '\'') {
      std::string prefix(start, next_);
      for (char& letter : prefix) letter |= 0x20;
      const bool raw = prefix.find('r') != std::string::npos;
      if (raw) prefix.erase(prefix.find('r'), 1);
      if (prefix.empty() || (prefix.size() == 1 && std::strchr("bucft", prefix[0]))) {
        const Quoting quoting{peek(), peek(1) == peek() && peek(2) == peek(), raw, loc};
        next_ += quoting.triple ? 3 : 1;
        if (prefix == "f" || prefix == "t") {
          lex_format_string(start, quoting);
        } else {
          lex_plain_string(start, quoting);
        }
        return;
      }
    }
    add(word_kind(start, next_), start, loc);
  }

  // Takes in every letter that follows, so that `1_`, `0x` and `3px` are judged whole when they are decoded.
  void lex_number() {
    const char* start = next_;
    const Loc loc = here();
    const auto skip_digits = [this] {
      while (is_decimal_digit(peek()) || peek() == '_') ++next_;
    };
    if (peek() == '0' && (peek(1) | 0x20) == 'x') {
      next_ += 2;
      while (is_decimal_digit(peek()) || peek() == '_' || ((peek() | 0x20) >= 'a' && (peek() | 0x20) <= 'f')) ++next_;
    } else if (peek() == '0' && ((peek(1) | 0x20) == 'b' || ((peek(1) | 0x20) == 'o' && peek(2) != 'r'))) {
      next_ += 2;
      skip_digits();
    } else {
      skip_digits();
      if (peek() == '.') {
        ++next_;
        skip_digits();
      }
      const size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
      if ((peek() | 0x20) == 'e' && is_decimal_digit(peek(1 + sign))) {
        next_ += 1 + sign;
        skip_digits();
      }
      if ((peek() | 0x20) == 'j') ++next_;
    }
    const char* stop = next_;
    while (stop != end_ && is_name_character(*stop)) ++stop;
    if (word_kind(next_, stop) == Tok::Name) next_ = stop;  // `1if x else 2` is allowed
    add(Tok::Number, start, loc);
  }

  bool at_closing_quote(const Quoting& quoting) const {
    return peek() == quoting.quote && (!quoting.triple || (peek(1) == quoting.quote && peek(2) == quoting.quote));
  }

  bool cut_off(const Quoting& quoting) {
    if (next_ != end_ && (quoting.triple || *next_ != '\n')) return false;
    invalid(quoting.start, quoting.triple ? "unterminated triple-quoted string literal" : "unterminated string literal",
            fmt::format("close it with {}", std::string(quoting.triple ? 3 : 1, quoting.quote)));
    brackets_.clear();
    return true;
  }

  void lex_plain_string(const char* start, const Quoting& quoting) {
    while (!at_closing_quote(quoting)) {
      if (cut_off(quoting)) return;
      if (*next_ == '\\' && next_ + 1 != end_) ++next_;
      advance();
    }
    next_ += quoting.triple ? 3 : 1;
    add(Tok::String, start, quoting.start);
  }

  void lex_format_string(const char* start, const Quoting& quoting) {
    add(Tok::FormatStart, start, quoting.start);
    if (!lex_format_parts(quoting, false)) {
      brackets_.clear();
      skip_to_line_end();
      return;
    }
    const char* closing = next_;
    const Loc loc = here();
    next_ += quoting.triple ? 3 : 1;
    add(Tok::FormatEnd, closing, loc);
  }

  // Stops before the closing quote, or in a format specification before its `}`. False after an error.
  bool lex_format_parts(const Quoting& quoting, bool in_specification) {
    for (;;) {
      if (!lex_format_text(quoting, in_specification)) return false;
      if (peek() == '{') {
        if (!lex_format_field(quoting)) return false;
      } else if ((peek() == '}') == in_specification) {
        return true;
      } else if (in_specification) {
        invalid(here(), "f-string: expecting '}'", "close the replacement field before the string ends");
        return false;
      } else {
        invalid(here(), "f-string: single '}' is not allowed", "write '}}' for a literal brace");
        return false;
      }
    }
  }

  bool lex_format_text(const Quoting& quoting, bool in_specification) {
    const char* start = next_;
    const Loc loc = here();
    while (!at_closing_quote(quoting)) {
      if (cut_off(quoting)) return false;
      const char c = *next_;
      if (c == '{' || c == '}') {
        if (in_specification || peek(1) != c) break;
        ++next_;
      } else if (c == '\\' && !quoting.raw && peek(1) == 'N' && peek(2) == '{') {
        while (peek(1) != '\0' && peek(1) != '\n' && peek(1) != quoting.quote && peek() != '}') ++next_;
      } else if (c == '\\' && next_ + 1 != end_ && peek(1) != '{' && peek(1) != '}') {
        ++next_;
      }
      advance();
    }
    if (next_ != start) add(Tok::FormatText, start, loc);
    return true;
  }

  bool lex_format_field(const Quoting& quoting) {
    const Loc opening = here();
    lex_operator();
    const size_t depth = brackets_.size();
    while (tokens_.back().kind != Tok::Invalid) {
      skip_blanks();
      const bool at_top = brackets_.size() == depth;
      if (next_ == end_ || (at_closing_quote(quoting) && !quote_is_closed_on_line(quoting))) {
        invalid(opening, "f-string: expecting '}'", "close the replacement field, or write '{{' for a literal brace");
      } else if (*next_ == '\n') {
        advance();
      } else if (at_top && (*next_ == '}' || *next_ == ':')) {
        if (*next_ == ':') {
          const Loc loc = here();
          ++next_;
          add(Tok::Colon, next_ - 1, loc);
          if (!lex_format_parts(quoting, true)) return false;
        }
        lex_operator();
        return true;
      } else {
        lex_token();
      }
    }
    return false;
  }

  // Tells a string nested in a field from the end of an f-string whose field was left open.
  bool quote_is_closed_on_line(const Quoting& quoting) const {
    const char* line_end = std::find(next_, end_, '\n');
    return quoting.triple || line_end[-1] == '\\' || std::find(next_ + 1, line_end, quoting.quote) != line_end;
  }

  void lex_operator() {
    const char* start = next_;
    const Loc loc = here();
    for (const FixedToken& candidate : kOperators) {
      if (candidate.text[0] != *start || candidate.size > static_cast<size_t>(end_ - start) ||
          std::memcmp(candidate.text, start, candidate.size) != 0) {
        continue;
      }
      next_ += candidate.size;
      add(candidate.kind, start, loc);
      track_bracket(tokens_.back());
      return;
    }
    ++next_;
    if (*start == '\\') {
      invalid(loc, "unexpected character after line continuation character", "a backslash must end its line");
    } else if (*start < ' ' || *start == '\x7f') {
      invalid(loc, fmt::format("invalid non-printable character U+{:04X}", static_cast<int>(*start)), "remove it");
    } else {
      invalid(loc, fmt::format("invalid character '{}'", *start), "it may only stand in a string or a comment");
    }
  }

  void track_bracket(Token token) {
    if (token.kind == Tok::LeftParen || token.kind == Tok::LeftBracket || token.kind == Tok::LeftBrace) {
      brackets_.push_back(token);
      if (brackets_.size() == kMaxOpenBrackets + 1) {
        invalid(token.loc, "too many nested parentheses", "give the inner parts names of their own");
      }
    } else if (token.kind == Tok::RightParen || token.kind == Tok::RightBracket || token.kind == Tok::RightBrace) {
      if (brackets_.empty()) {
        invalid(token.loc, fmt::format("unmatched '{}'", token.text), "remove it, or add the opening bracket");
        return;
      }
      const Token opening = brackets_.back();
      brackets_.pop_back();
      if (closing_bracket(opening.kind) != token.text[0]) {
        invalid(token.loc,
                fmt::format("closing '{}' does not match opening '{}' on line {}", token.text, opening.text,
                            opening.loc.line),
                fmt::format("close that one with '{}' first", closing_bracket(opening.kind)));
        brackets_.clear();
        skip_to_line_end();
      }
    }
  }

  const char* next_;
  const char* end_;
  const char* line_start_;
  uint32_t line_ = 1;
  FileId file_;
  std::vector<Diagnostic>& errors_;
  std::vector<Token> tokens_;
  std::vector<Token> brackets_;
  std::vector<Indentation> indents_{Indentation{}};
};

}  // namespace

std::string_view token_spelling(Tok kind) {
  for (const FixedToken& keyword : kKeywords) {
    if (keyword.kind == kind) return keyword.text;
  }
  for (const FixedToken& candidate : kOperators) {
    if (candidate.kind == kind) return candidate.text;
  }
  return {};
}

bool is_keyword(Tok kind) { return kind >= kKeywords[0].kind && kind < kOperators[0].kind; }

std::vector<Token> tokenize(std::string_view text, FileId file, std::vector<Diagnostic>& errors) {
  return Lexer(text, file, errors).run();
}

}  // namespace pyxc::syntax
