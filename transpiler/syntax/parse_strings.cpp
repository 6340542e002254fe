// String literals: escapes, the joining of adjacent literals, and the fields of f-strings and t-strings.
#include <algorithm>
#include <charconv>

#include "syntax/encoding.h"
#include "syntax/grammar.h"

namespace pyxc::syntax {
namespace {

using Prefix = StringLiteral::Prefix;

bool has_prefix_letter(const Token& token, char letter) {
  for (const char c : token.text) {
    if (c == '"' || c == '\'') break;
    if ((c | 0x20) == letter) return true;
  }
  return false;
}

bool holds_bytes_only(const StringLiteral& literal) {
  return literal.prefix == Prefix::Bytes || literal.prefix == Prefix::Char;
}

// An escape that stands for a byte in a bytes literal and for the same code point in text.
void append_unit(StringLiteral& literal, char32_t unit) {
  if (!holds_bytes_only(literal)) append_utf8(literal.text, unit);
  if (literal.bytes) *literal.bytes += static_cast<char>(unit);
}

// The source from the end of `after` to the start of `before`, without comments.
std::string source_between(const Token* after, const Token* before) {
  std::string text;
  for (const Token* token = after; token != before; ++token) {
    if (token != after) text += token->text;
    bool in_comment = false;
    for (const char* c = token->text.data() + token->text.size(); c != token[1].text.data(); ++c) {
      in_comment = *c == '#' || (in_comment && *c != '\n');
      if (!in_comment) text += *c;
    }
  }
  return text;
}

}  // namespace

const Expr* Parser::strings() {
  const Loc loc = here();
  const auto family = [](const Token& token) {
    for (const char letter : {'b', 'c', 't'}) {
      if (has_prefix_letter(token, letter)) return letter;
    }
    return 'u';
  };
  const char first_family = family(*token_);
  StringLiteral* joined = nullptr;
  Exprs parts;
  bool formatted = false;
  for (const Token* first = token_; at(Tok::String) || at(Tok::FormatStart);) {
    if (token_ != first && (family(*token_) != first_family || first_family == 'c')) {
      fail(here(), "cannot join string literals of different types", "give them the same prefix");
    }
    const Token& token = take();
    if (token.kind == Tok::FormatStart) {
      if (joined && !formatted) append_text(parts, loc, joined->text);
      formatted = true;
      format_parts(has_prefix_letter(token, 'r'), false, parts);
      if (!accept(Tok::FormatEnd)) fail_expected("the end of the f-string");
      continue;
    }
    auto* literal = make<StringLiteral>(token.loc);
    decode_string(token, *literal);
    if (formatted) {
      append_text(parts, token.loc, literal->text);
    } else if (!joined) {
      joined = literal;
    } else {
      joined->text += literal->text;
      if (literal->prefix == Prefix::Unicode) joined->prefix = Prefix::Unicode;
      if (!literal->bytes) joined->bytes.reset();
      if (joined->bytes && literal->bytes) *joined->bytes += *literal->bytes;
    }
  }
  if (!formatted) return joined;
  const auto with_parts = [&parts](auto* node) -> const Expr* {
    node->parts = std::move(parts);
    return node;
  };
  return first_family == 't' ? with_parts(make<TemplateStr>(loc)) : with_parts(make<JoinedStr>(loc));
}

const StringLiteral* Parser::plain_string(std::string_view what) {
  if (!at(Tok::String)) fail_expected(fmt::format("{} in quotes", what));
  const Loc loc = here();
  const auto* literal = strings()->as<StringLiteral>();
  if (!literal || holds_bytes_only(*literal))
    fail(loc, fmt::format("{} must be a plain string", what), "drop the prefix");
  return literal;
}

// It becomes an `#include` line, which has no escapes.
std::string Parser::header_name(std::string_view what) {
  const StringLiteral* literal = plain_string(what);
  const std::string& name = literal->text;
  const bool is_bracketed = name.starts_with('<');
  const auto is_control = [](unsigned char each) { return each < ' '; };
  if (std::ranges::any_of(name, is_control) || name.ends_with('\\') ||
      (is_bracketed ? name.find('>') != name.size() - 1 : name.find('"') != std::string::npos)) {
    fail(literal->loc, "this cannot be the name of a header",
         "write \"file.h\" or \"<file.h>\", and put any C code in a string on the block's first line");
  }
  return name;
}

std::optional<std::string> Parser::optional_c_name() {
  if (!at(Tok::String)) return std::nullopt;
  return plain_string("a C name")->text;
}

void Parser::decode_string(const Token& token, StringLiteral& literal) {
  const bool raw = has_prefix_letter(token, 'r');
  if (has_prefix_letter(token, 'b')) {
    literal.prefix = Prefix::Bytes;
  } else if (has_prefix_letter(token, 'c')) {
    if (!cython_) fail(token.loc, "character literals need a .pyx file", "write ord('x')");
    literal.prefix = Prefix::Char;
  } else if (has_prefix_letter(token, 'u') || has_future("unicode_literals")) {
    if (raw && has_prefix_letter(token, 'u') && !old_syntax_allowed()) {
      fail(token.loc, "the prefixes 'u' and 'r' cannot be combined", "drop the 'u'");
    }
    literal.prefix = Prefix::Unicode;
  }
  if (literal.prefix != Prefix::Unicode) literal.bytes.emplace();

  std::string_view body = token.text.substr(token.text.find_first_of("'\""));
  const size_t quotes = body.size() >= 6 && body[1] == body[0] ? 3 : 1;
  body = body.substr(quotes, body.size() - 2 * quotes);
  if (literal.prefix == Prefix::Bytes && !old_syntax_allowed() && !is_ascii(body)) {
    fail(token.loc, "bytes can only contain ASCII literal characters", "write other bytes as \\xNN");
  }
  decode_text(token, body, raw, literal);
  if (literal.prefix == Prefix::Char && literal.bytes.value_or("").size() != 1) {
    fail(token.loc, "a character literal must hold exactly one byte", "use the prefix b for a string of bytes");
  }
}

void Parser::decode_text(const Token& token, std::string_view body, bool raw, StringLiteral& literal) {
  // Python 2 reads \u even in a raw unicode literal.
  const bool raw_unicode = raw && python2() && literal.prefix == Prefix::Unicode && token.kind == Tok::String;
  while (!body.empty()) {
    const std::string_view plain = body.substr(0, raw && !raw_unicode ? body.size() : body.find('\\'));
    if (!holds_bytes_only(literal)) literal.text += plain;
    if (literal.bytes && is_ascii(plain)) {
      *literal.bytes += plain;
    } else if (literal.bytes) {
      *literal.bytes += encode_text(plain, session_.module.encoding).value_or(std::string(plain));
    }
    body.remove_prefix(plain.size());
    if (body.empty()) break;
    if (raw_unicode && (body.size() < 2 || (body[1] | 0x20) != 'u')) {
      const std::string_view kept = body.substr(0, body.starts_with("\\\\") ? 2 : 1);
      literal.text += kept;
      body.remove_prefix(kept.size());
    } else {
      body.remove_prefix(decode_escape(token.loc, body, literal));
    }
  }
}

// `escape` starts at a backslash and runs to the end of the literal. Gives the number of bytes used.
size_t Parser::decode_escape(Loc loc, std::string_view escape, StringLiteral& literal) {
  const char letter = escape.size() > 1 ? escape[1] : '\0';
  const auto hexadecimal = [&](size_t count) {
    const std::string_view digits = escape.substr(2, count);
    uint32_t value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr != digits.data() + count) {
      fail(loc, fmt::format("the escape \\{} needs {} hexadecimal digits", letter, count),
           "for a literal backslash, double it or use a raw string");
    }
    if (value > 0x10FFFF) fail(loc, fmt::format("\\U{} is not a Unicode character", digits), "the last is \\U0010FFFF");
    return value;
  };
  // In Python 2 an unprefixed literal is also a byte string, in which Unicode escapes are plain text.
  const auto used_by_unicode_escape = [&](size_t size) {
    if (!python2()) literal.bytes.reset();
    if (literal.bytes) *literal.bytes += escape.substr(0, size);
    return size;
  };

  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  if (letter == '\n') return 2;
  if (const size_t index = kLetters.find(letter); index != std::string_view::npos) {
    append_unit(literal, kMeanings[index]);
    return 2;
  }
  if (letter >= '0' && letter <= '7') {
    uint32_t value = 0;
    const char* end = std::from_chars(&escape[1], escape.data() + std::min<size_t>(escape.size(), 4), value, 8).ptr;
    append_unit(literal, value);
    return end - escape.data();
  }
  if (letter == 'x') {
    append_unit(literal, hexadecimal(2));
    return 4;
  }
  if (!holds_bytes_only(literal) && (letter == 'u' || letter == 'U')) {
    const size_t count = letter == 'u' ? 4 : 8;
    append_utf8(literal.text, hexadecimal(count));
    return used_by_unicode_escape(2 + count);
  }
  if (!holds_bytes_only(literal) && letter == 'N') {
    const size_t closing = escape.find('}');
    if (!escape.starts_with("\\N{") || closing == std::string_view::npos) {
      fail(loc, "malformed \\N character escape", "write \\N{NAME}, or double the backslash");
    }
    if (!session_.options.ask_unicode) {
      throw SyntaxFailure{loc, "\\N{...} is not supported yet here", "write the character as \\uNNNN",
                          Diag::Unsupported};
    }
    const std::string_view name = escape.substr(3, closing - 3);
    const std::optional<std::string> character = ask_unicode(UnicodeQuery::CharacterNamed, name);
    if (!character) fail(loc, fmt::format("unknown Unicode character name '{}'", name), "unicodedata.name() gives it");
    literal.text += *character;
    return used_by_unicode_escape(closing + 1);
  }
  append_unit(literal, '\\');
  return 1;
}

void Parser::append_text(Exprs& parts, Loc loc, std::string_view text) {
  if (text.empty()) return;
  const auto* previous = parts.empty() ? nullptr : parts.back()->as<StringLiteral>();
  auto* literal = make<StringLiteral>(previous ? previous->loc : loc);
  literal->prefix = Prefix::Unicode;
  if (previous) {
    literal->text = previous->text;
    parts.pop_back();
  }
  literal->text += text;
  parts.push_back(literal);
}

void Parser::format_parts(bool raw, bool in_specification, Exprs& parts) {
  while (at(Tok::FormatText) || at(Tok::LeftBrace)) {
    if (at(Tok::LeftBrace)) {
      format_field(raw, parts);
      continue;
    }
    const Token& token = take();
    std::string body;
    bool in_character_name = false;
    for (size_t index = 0; index < token.text.size(); ++index) {
      const char c = token.text[index];
      body += c;
      if (c != '{' && c != '}') continue;
      // Braces come doubled, but for the pair of a \N escape.
      const bool doubled = !in_specification && !in_character_name && token.text.substr(index + 1).starts_with(c);
      in_character_name = !doubled && c == '{';
      if (doubled) ++index;
    }
    StringLiteral decoded;
    decoded.prefix = Prefix::Unicode;
    decode_text(token, body, raw, decoded);
    append_text(parts, token.loc, decoded.text);
  }
}

void Parser::format_field(bool raw, Exprs& parts) {
  const Nesting nesting(*this);
  const Token* opening = &take();
  if (at(Tok::RightBrace) || at(Tok::Colon) || at(Tok::Bang)) {
    fail(here(), "f-string: a replacement field needs an expression", "write '{{' and '}}' for literal braces");
  }
  auto* field = make<FormattedValue>(opening->loc);
  field->value = yield_or_value_list();
  field->source_text = source_between(opening, token_);
  field->source_text.erase(field->source_text.find_last_not_of(" \t\n\f") + 1);
  const bool shows_source = accept(Tok::Equal);
  if (shows_source) append_text(parts, opening->loc, source_between(opening, token_));
  if (accept(Tok::Bang)) {
    if (!at_word("r") && !at_word("s") && !at_word("a")) fail_expected("the conversion 'r', 's' or 'a'");
    field->conversion = take().text[0];
  }
  if (at(Tok::Colon)) {
    auto* specification = make<JoinedStr>(take().loc);
    format_parts(raw, true, specification->parts);
    field->format_spec = specification;
  } else if (shows_source && !field->conversion) {
    field->conversion = 'r';
  }
  expect(Tok::RightBrace, "a replacement field reads: {expression!conversion:format}");
  parts.push_back(field);
}

}  // namespace pyxc::syntax
