// Mutates source text by tokens, expressions and statements. Nearly every change of bytes is a syntax error, which
// would never reach sema, so changes are tried until one parses.
#include <algorithm>
#include <cstring>
#include <random>

#include "fuzzing.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"

namespace pyxc::fuzz {
namespace {

using syntax::Tok;
using syntax::Token;

constexpr std::string_view kValues[] = {"0",
                                        "-1",
                                        "1",
                                        "2147483648",
                                        "9223372036854775807",
                                        "18446744073709551616",
                                        "0.0",
                                        "1e400",
                                        "1j",
                                        "None",
                                        "True",
                                        "''",
                                        "b'a'",
                                        "'ab'",
                                        "()",
                                        "[]",
                                        "{}",
                                        "...",
                                        "NULL",
                                        "*()",
                                        "(1, 2.0)",
                                        "(lambda: 0)",
                                        "(yield)",
                                        "(_ for _ in ())",
                                        "void",
                                        "int",
                                        "double",
                                        "object",
                                        "double[:]",
                                        "char*"};
constexpr std::string_view kOperators[] = {"+",  "-", "*",  "/",  "//",  "%",  "**", "<<", ">>",  "&",  "|", "^", "@",
                                           "==", "<", "is", "in", "and", "or", "=",  "+=", "//=", ":=", ",", ":", "."};
constexpr std::string_view kHeadings[] = {
    "if 0:",        "while True:",  "for _ in range(3):", "with nogil:", "with gil:",
    "def inner():", "class Inner:", "async def inner():", "try:",        "for _ in (1, 2):"};

// A text, with its pieces.
struct Pieces {
  explicit Pieces(std::string_view text) : text(text) {
    std::vector<Diagnostic> ignored;
    for (const Token& token : syntax::tokenize(text, 0, ignored)) {
      if (token.kind > Tok::Invalid && !token.text.empty()) tokens.push_back(token);
    }
    for (size_t start = 0; start < text.size();) {
      const size_t end = std::min(text.find('\n', start), text.size() - 1) + 1;
      if (const auto line = text.substr(start, end - start); margin(line) + 1 < line.size()) lines.push_back(line);
      start = end;
    }
  }

  static size_t margin(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

  // The line with all that is indented beneath it.
  std::string_view statement(size_t first) const {
    size_t last = first;
    while (last + 1 < lines.size() && margin(lines[last + 1]) > margin(lines[first])) ++last;
    return {lines[first].begin(), lines[last].end()};
  }

  // The token with the brackets that it opens, or that follow it.
  std::string_view operand(size_t first) const {
    size_t last = first;
    for (int depth = 0; last + 1 < tokens.size(); ++last) {
      const std::string_view each = tokens[last].text;
      depth += static_cast<int>(each == "(" || each == "[" || each == "{");
      depth -= static_cast<int>(each == ")" || each == "]" || each == "}");
      if (depth <= 0 && tokens[last + 1].text != "(" && tokens[last + 1].text != "[") break;
    }
    return {tokens[first].text.begin(), tokens[last].text.end()};
  }

  std::string replacing(std::string_view piece, std::string_view with) const {
    return std::string(text).replace(piece.data() - text.data(), piece.size(), with);
  }

  std::string_view text;
  std::vector<Token> tokens;
  std::vector<std::string_view> lines;
};

std::string with_margin(std::string_view statement, size_t margin) {
  std::string text;
  for (const std::string_view line : Pieces(statement).lines) {
    text.append(margin, ' ');
    text += line.substr(std::min(Pieces::margin(statement), Pieces::margin(line)));
  }
  return text.ends_with('\n') ? text : text + "\n";
}

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  // `target` with one change, for which a piece may be taken from `donor`.
  std::string change(const Pieces& target, const Pieces& donor) {
    return below(3) == 0 ? change_statement(target, donor) : change_expression(target, donor);
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  template <typename Items>
  auto any_of(const Items& items) {
    return items[below(std::size(items))];
  }

  std::string change_expression(const Pieces& target, const Pieces& donor) {
    const size_t at = below(target.tokens.size());
    const std::string_view token = target.tokens[at].text;
    const std::string_view operand = target.operand(at);
    const std::string_view other = donor.operand(below(donor.tokens.size()));
    switch (below(8)) {
      case 0: return target.replacing(token, any_of(donor.tokens).text);
      case 1: return target.replacing(token, fmt::format(" {} ", any_of(kOperators)));
      case 2: return target.replacing(operand, any_of(kValues));
      case 3: return target.replacing(operand, fmt::format("{} {} {}", operand, any_of(kOperators), other));
      case 4: return target.replacing(operand, fmt::format("{}({})", any_of(donor.tokens).text, operand));
      case 5:
        return target.replacing(
            {token.begin(), target.operand(std::min(at + below(2), target.tokens.size() - 1)).end()}, "");
      default: return target.replacing(operand, other);
    }
  }

  std::string change_statement(const Pieces& target, const Pieces& donor) {
    const std::string_view statement = target.statement(below(target.lines.size()));
    const size_t margin = Pieces::margin(statement);
    const std::string other = with_margin(donor.statement(below(donor.lines.size())), margin);
    switch (below(5)) {
      case 0: return target.replacing(statement, "");
      case 1: return target.replacing(statement, other);
      case 2: {
        const std::string_view heading = any_of(kHeadings);
        std::string block = with_margin(heading, margin) + with_margin(statement, margin + 4);
        if (heading == "try:")
          block += with_margin(below(2) == 0 ? "finally:" : "except:", margin) + with_margin(other, margin + 4);
        return target.replacing(statement, block);
      }
      default: return target.replacing(statement.substr(0, 0), other);
    }
  }

  std::minstd_rand random_;
};

bool parses(const std::string& text) {
  SourceManager sources;
  Diagnostics diagnostics;
  syntax::Tree tree;
  const FileId file = syntax::decode_source("input", text, sources, diagnostics);
  syntax::parse_module(file, {.cython = looks_like_cython(text)}, sources, tree, diagnostics);
  return !diagnostics.has_errors();
}

// Writes the changed text to `out`, and gives its size; 0 if no change was found.
size_t mutate(std::string_view text, std::string_view donor_text, uint8_t* out, size_t capacity, unsigned seed) {
  const Pieces target(text);
  const Pieces donor(donor_text);
  if (target.tokens.empty() || target.lines.empty() || donor.tokens.empty() || donor.lines.empty()) return 0;
  Mutator mutator(seed);
  for (int attempt = 0; attempt < 20; ++attempt) {
    const std::string changed = mutator.change(target, donor);
    if (changed == text || changed.size() > capacity || !parses(changed)) continue;
    memcpy(out, changed.data(), changed.size());
    return changed.size();
  }
  return 0;
}

}  // namespace
}  // namespace pyxc::fuzz

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  const std::string_view text = pyxc::fuzz::as_text(data, size);
  const size_t changed = pyxc::fuzz::mutate(text, text, data, capacity, seed);
  return changed != 0 ? changed : LLVMFuzzerMutate(data, size, capacity);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* out, size_t capacity, unsigned seed) {
  using pyxc::fuzz::as_text;
  return pyxc::fuzz::mutate(as_text(first, first_size), as_text(second, second_size), out, capacity, seed);
}
