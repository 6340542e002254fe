// All that a header declares, already worded as a declaration file words it. `pyxc bind` writes a selection of this to
// a file, and a header import hands the same text to the parser.
#pragma once

#include <set>
#include <string_view>

#include "headers/reading.h"

namespace pyxc::headers {

struct Declaration {
  enum class Form : uint8_t {
    Cimport,  // of a type that a stub declares, so that both mean one type
    Type,
    Value,
    Operator,
  };
  Form form = Form::Value;
  std::vector<std::string> names;  // that it declares: its own, and those of its enumerators
  std::string cpp_namespace;
  std::string text;  // lines of an extern block, not indented; empty if it is skipped
  Place place;
  bool is_own = false;               // by the header or a part of it, as against another library that it includes
  std::vector<size_t> needs;         // the declarations that `text` mentions
  std::vector<std::string> skipped;  // "name: reason", for itself or for members
};

struct Catalog {
  std::vector<Declaration> declarations;  // each typedef before its uses
  std::vector<std::string> files;         // that were read
};

// `header` is as an extern block names it. Needs libclang loaded; throws Unreadable.
Catalog read_catalog(const std::string& header, const Settings& settings);

std::string include_line(const std::string& header);
bool is_cpp_header_name(const std::string& header);

using Selection = std::set<size_t>;
Selection own_declarations(const Catalog& catalog);
// Adds what the selection needs, and the operators on its types.
void close_selection(const Catalog& catalog, Selection& selection);
std::string declaration_text(const Catalog& catalog, const Selection& selection, const std::string& header);

std::string encode(const Catalog& catalog);
// False if `bytes` is damaged.
bool decode(std::string_view bytes, Catalog& catalog);

}  // namespace pyxc::headers
