// The parser against the trees in samples/, and against input that is hard to keep in a data file.
// Run with PYXC_UPDATE_EXPECTED=1 to rewrite the .tree files.
#include "syntax/parser.h"

#include <catch2/catch.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "syntax/dump.h"
#include "syntax/unparse.h"

namespace pyxc::syntax {
namespace {

struct Parsed {
  std::string tree;
  std::string errors;
};

Parsed parse_text(const std::string& path, const std::string& text,
                  const std::map<std::string, std::string>& includes = {}) {
  SourceManager sources;
  Diagnostics diagnostics;
  Tree tree;
  ParseOptions options{.cython = !path.ends_with(".py"), .pxd = path.ends_with(".pxd")};
  options.resolve_include = [&](const std::string& name, Loc) -> std::optional<FileId> {
    if (!includes.contains(name)) return std::nullopt;
    return decode_source(name, includes.at(name), sources, diagnostics);
  };
  const FileId file = decode_source(path, text, sources, diagnostics);
  Parsed parsed{dump(parse_module(file, options, sources, tree, diagnostics)), ""};
  for (const Diagnostic& each : diagnostics.all()) {
    parsed.errors +=
        fmt::format("{}:{}:{}: {}\n", sources.file(each.loc.file).path, each.loc.line, each.loc.column, each.message);
  }
  return parsed;
}

std::string read_whole(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<std::string> sample_paths() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator("tests/unit/syntax/samples")) {
    if (entry.is_regular_file() && entry.path().extension() != ".tree") paths.push_back(entry.path().string());
  }
  return paths;
}

std::string repeat(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

using Catch::Contains;

TEST_CASE("each sample gives its tree") {
  REQUIRE(!sample_paths().empty());
  for (const std::string& path : sample_paths()) {
    INFO(path);
    const Parsed parsed = parse_text(path, read_whole(path));
    if (std::getenv("PYXC_UPDATE_EXPECTED") != nullptr) std::ofstream(path + ".tree") << parsed.tree;
    CHECK(parsed.errors.empty());
    CHECK(parsed.tree == read_whole(path + ".tree"));
  }
}

TEST_CASE("a sample that is cut short gives a tree or an error") {
  for (const std::string& path : sample_paths()) {
    const std::string text = read_whole(path) + "\n";
    for (size_t size = 0; size < text.size(); size += 3) {
      const Parsed parsed = parse_text(path, "first\n" + text.substr(0, size));
      CHECK(parsed.tree.starts_with("first\n"));
    }
  }
}

TEST_CASE("deep nesting is an error and long sums are not") {
  CHECK(parse_text("a.pyx", "x = 1" + repeat(" + 1", 2000)).errors.empty());
  CHECK(parse_text("a.pyx", "if a: pass\n" + repeat("elif a: pass\n", 5000)).errors.empty());
  CHECK_THAT(parse_text("a.pyx", "x = 1" + repeat(" + 1", 50000)).errors, Contains("too long"));
  CHECK_THAT(parse_text("a.pyx", "x" + repeat(".a", 50000)).errors, Contains("too long"));
  CHECK_THAT(parse_text("a.pyx", repeat("(", 5000) + repeat(")", 5000)).errors, Contains("too many nested"));
  CHECK_THAT(parse_text("a.pyx", repeat("f'{", 5000)).errors, Contains("too many nested"));
  for (const char* prefix : {"-", "not ", "lambda: ", "2 ** ", "<int>", "cdef: "}) {
    CHECK_THAT(parse_text("a.pyx", repeat(prefix, 5000) + "x").errors, Contains("nested too deeply"));
  }
}

TEST_CASE("an error inside brackets that may hold types is found without exponential retries") {
  CHECK_THAT(parse_text("a.pyx", repeat("a[", 60) + "1 2" + repeat("]", 60)).errors, Contains("a.pyx:1:123:"));
}

TEST_CASE("sources are decoded") {
  CHECK(parse_text("a.py", "\xEF\xBB\xBFif a:\r\n  b\rc").tree == "(if\n  (when a\n    b))\nc\n");
  CHECK(parse_text("a.pyx", "# coding: latin-1\n'\xE9'").tree == "(string '\xC3\xA9' b'\\xe9')\n");
  CHECK(parse_text("a.pyx", "# cython: c_string_encoding=ascii\nu'\xC3\xA9'").errors.empty());
  CHECK(parse_text("a.py", "a\n'\xFF'").errors == "a.py:2:2: the file is not valid utf-8\n");
  CHECK(parse_text("a.py", "# coding: nonesuch").errors == "a.py:1:1: unknown encoding 'nonesuch'\n");
  CHECK_THAT(parse_text("a.py", std::string("a\0b", 3)).errors, Contains("U+0000"));
  CHECK_THAT(parse_text("a.py", "if a:\n\tb\n        c\n").errors, Contains("tabs and spaces"));
}

TEST_CASE("included files are spliced in") {
  CHECK(parse_text("a.pyx", "a\ninclude 'b.pxi'\nc", {{"b.pxi", "b"}}).tree == "a\nb\nc\n");
  CHECK(parse_text("a.pyx", "include 'b.pxi'").errors == "a.pyx:1:9: cannot find the included file 'b.pxi'\n");
  CHECK(parse_text("a.pyx", "include 'b.pxi'", {{"b.pxi", "include 'b.pxi'"}}).errors ==
        "b.pxi:1:9: 'b.pxi' includes itself\n");
}

TEST_CASE("expressions and types are written back as they were read") {
  Tree tree;
  for (const char* text : {"(a + b) * -c ** d", "a - (b - c)", "(a ** b) ** c", "(a or b) and not c", "a[b, 1:]",
                           "(a, (b,))", "lambda a, /, *, b=1: (a if b else c)[0]", "f(*a, b=\"it's\", **c)",
                           "f'{a!r:>{b}}{{'", "{a: b for a, b in c if d}", "1e+100 + 1.0 + 2j + b'\\x00'"}) {
    const Expr* expr = parse_expression(text, {}, {}, tree);
    REQUIRE(expr != nullptr);
    CHECK(unparse(*expr) == text);
  }
  for (const char* text : {"const char *const *", "int (*)[3]", "int (*)(int, char *) except -1 nogil",
                           "double[:, ::1]", "(int, a.b)", "map[int, T].iterator &"}) {
    const TypeExpr* type = parse_type(text, {}, tree);
    REQUIRE(type != nullptr);
    CHECK(unparse(*type) == text);
  }
  CHECK(parse_expression("a b", {}, {}, tree) == nullptr);
  CHECK(parse_expression("a) + (b", {}, {}, tree) == nullptr);
  CHECK(parse_type("1", {}, tree) == nullptr);
}

}  // namespace
}  // namespace pyxc::syntax
