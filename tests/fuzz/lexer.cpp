// Fuzzes the decoding of a file's bytes and the lexer, against what syntax/lexer.h promises.
#include "syntax/lexer.h"

#include "fuzzing.h"
#include "syntax/parser.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  restart_watchdog();
  using namespace pyxc;
  using syntax::Tok;
  SourceManager sources;
  Diagnostics diagnostics;
  const FileId file = syntax::decode_source("input.pyx", fuzz::as_text(data, size), sources, diagnostics);
  const std::string& text = sources.file(file).text;
  fuzz::require(text.find('\r') == std::string::npos, "decoded text has no carriage return");

  std::vector<Diagnostic> errors;
  const std::vector<syntax::Token> tokens = syntax::tokenize(text, file, errors);
  fuzz::require(!tokens.empty() && tokens.back().kind == Tok::End, "the last token is End");
  int depth = 0;
  for (const syntax::Token& token : tokens) {
    depth += static_cast<int>(token.kind == Tok::Indent) - static_cast<int>(token.kind == Tok::Dedent);
    fuzz::require(depth >= 0, "every Dedent has its Indent");
    fuzz::require(token.kind != Tok::Invalid || !errors.empty(), "an invalid token is reported");
    fuzz::require(token.text.empty() || (token.text.begin() >= text.data() && token.text.end() <= &text.back() + 1),
                  "a token points into the source");
  }
  fuzz::require(depth == 0, "every Indent has its Dedent");
  for (Diagnostic& each : errors) diagnostics.add(std::move(each));
  fuzz::require_printable(diagnostics, sources);
  return 0;
}
