// What the C compiler will see under given names, reduced to what tells a harmful declaration from an approximate one.
#pragma once

#include <set>
#include <string_view>

#include "headers/reading.h"

namespace pyxc::headers {

struct Shape {
  enum class Form : uint8_t { Unknown, Void, Integer, Float, Complex, Pointer, Record, Function };
  Form form = Form::Unknown;
  size_t size = 0;       // of a number, in bytes
  std::string spelling;  // as the header has it
  // Of a record: each name that it has, as "struct point", "point" or a typedef.
  std::vector<std::string> names;
  // The target of a pointer or array; the result and the parameters of a function.
  std::vector<Shape> parts;
  bool is_variadic = false;
};

struct Fact {
  std::string name;  // with its namespace; "struct point" for a tag; "OWNER.member" for a member of either
  Place place;
  std::string source_line;
  Shape shape;                 // Unknown for a macro, a template or an enumerator
  bool lists_members = false;  // of a record or a namespace: a member that is no fact does not exist
};

struct Survey {
  bool is_sound = false;    // the text compiled; if not, the C compiler will say why
  std::vector<Fact> facts;  // several for an overloaded name
  std::vector<std::string> files;
};

// Reports those of `names` that `source` declares, and every macro among them. Needs libclang loaded.
Survey take_survey(const std::string& source, const std::set<std::string>& names, const Settings& settings);

std::string encode(const Survey& survey);
bool decode(std::string_view bytes, Survey& survey);

}  // namespace pyxc::headers
