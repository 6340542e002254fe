// What the files that word a parsed header as declarations share. First every declaration gets an entry and a name, and
// then each is worded, so that one may mention another that comes later.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "headers/catalog.h"
#include "headers/libclang.h"

namespace pyxc::headers {

// Thrown by what a declaration file cannot say. The declaration or member that is being worded is left out.
struct Inexpressible {
  std::string reason;
};

struct Entry {
  Cursor cursor{};
  std::string c_name;  // without its namespace; for an unnamed record, the spelling that its first use gives it
  std::string name;
  bool has_c_linkage = true;
  bool is_supplied = false;  // by pyxc rather than by a cursor, and so complete from the start
  bool is_worded = false;
  Declaration declaration;
};

struct MacroProbe {
  Type type{};
  bool is_constant = false;
};

// The declaration that is being worded.
struct Subject {
  size_t entry = 0;
  Cursors classes;  // that are open, outermost first
  std::set<std::string> template_parameters;
  bool mentions_python = false;
};

struct Translator {
  const Unit& unit;
  bool is_cpp = false;
  std::deque<Entry> entries;
  std::multimap<unsigned, size_t> by_cursor;  // by the hash of the canonical cursor
  std::map<std::string, size_t> supplied;     // by C spelling
  std::map<std::string, size_t> functions;    // by C name; the first of each
  std::set<std::string> taken_names;
  std::map<std::string, MacroProbe> probes;
  Subject subject;

  Declaration& current() { return entries[subject.entry].declaration; }
};

// ---- entries.cpp
std::optional<size_t> entry_of(const Translator& translator, Cursor declaration);
bool is_unnamed(Cursor tag);
bool is_named_by_typedef(Cursor tag);
std::string namespace_of(Cursor declaration);
// With an underscore after it if the language keeps that word for itself.
std::string member_name(const std::string& c_name);
std::string fresh_name(Translator& translator, const std::string& wanted);
// `name`, and after it the C name in quotes if that differs.
std::string with_c_name(const std::string& name, const std::string& c_name, const std::string& cpp_namespace = {});

// ---- type_wording.cpp
// A value of the type that is being worded, by which an unnamed record can be spelled and named.
struct Specimen {
  std::string expression;
  std::string name;
};
std::string word_type(Translator& translator, Type type, const std::string& declarator, const Specimen& specimen = {});
std::string word_parameter(Translator& translator, Type type, const std::string& name);

// ---- declaration_wording.cpp
void word_entry(Translator& translator, size_t index);
// One line for each number of arguments that its defaults allow.
std::string word_function(Translator& translator, Cursor function, const std::string& name, bool may_throw);
// Words a member, or notes why it is skipped and gives nothing.
template <typename Wording>
std::string word_member(Translator& translator, const std::string& name, Wording wording) {
  const Subject saved = translator.subject;
  const size_t needs = translator.current().needs.size();
  std::string text;
  try {
    text = wording();
  } catch (const Inexpressible& failure) {
    translator.current().needs.resize(needs);
    translator.current().skipped.push_back(name + ": " + failure.reason);
  }
  translator.subject = saved;
  return text;
}
std::string word_enumeration(Translator& translator, Cursor enumeration, const std::string& name,
                             const std::string& scope);
std::string word_fields(Translator& translator, Type record, const Specimen& specimen);
std::string as_suite(const std::string& heading, const std::string& body);

// ---- class_wording.cpp
bool needs_cppclass(Cursor record);
std::string word_class(Translator& translator, Cursor record, const std::string& name, const std::string& heading);
// "[T, U=*]", or nothing. They stay in scope for the rest of the subject.
std::string word_template_parameters(Translator& translator, Cursor generic);
bool has_default(const Translator& translator, Cursor parameter);
bool is_operator(const std::string& name);
void require_declarable_operator(const std::string& name);

// ---- macro_wording.cpp
// C text that asks the compiler for the type of each macro that may be an expression, one a line.
std::string macro_probes(const Unit& unit);
void read_macro_probes(Translator& translator);
std::string word_macro(Translator& translator, const Entry& macro);

}  // namespace pyxc::headers
