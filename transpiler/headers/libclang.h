// The part of libclang's stable C interface that pyxc uses. It is declared here and loaded at run time, so pyxc builds
// and runs without it.
#pragma once

#include <string>
#include <vector>

#include "headers/reading.h"

namespace pyxc::headers {

// NOLINTBEGIN(performance-enum-size): libclang fixes these layouts.
enum class CursorKind : int {
  Unexposed = 1,
  Struct,
  Union,
  Class,
  Enum,
  Field,
  Enumerator,
  Function,
  Variable,
  Parameter,
  Typedef = 20,
  Method,
  Namespace,
  Linkage,
  Constructor,
  Destructor,
  Conversion,
  TypeParameter,
  ValueParameter,
  TemplateParameter,
  FunctionTemplate,
  ClassTemplate,
  PartialSpecialisation,
  NamespaceAlias,
  UsingDirective,
  UsingDeclaration,
  TypeAlias,
  Base = 44,
  Macro = 501,
  Include = 503,
  AliasTemplate = 601,
  Friend = 603,
};

enum class TypeKind : int {
  Invalid,
  Unexposed,
  Void,
  Bool,
  PlainUnsignedChar,
  UnsignedChar,
  Char16,
  Char32,
  UnsignedShort,
  UnsignedInt,
  UnsignedLong,
  UnsignedLongLong,
  UnsignedInt128,
  PlainSignedChar,
  SignedChar,
  WideChar,
  Short,
  Int,
  Long,
  LongLong,
  Int128,
  Float,
  Double,
  LongDouble,
  Complex = 100,
  Pointer,
  Reference = 103,
  RvalueReference,
  Record,
  Enum,
  Typedef,
  OldStyleFunction = 110,
  Function,
  Array,
  UnsizedArray = 114,
  VariableArray,
  DependentArray,
  Elaborated = 119,
};
// NOLINTEND(performance-enum-size)

struct Cursor {
  CursorKind kind;
  int extra;
  const void* data[3];
};

struct Type {
  TypeKind kind;
  void* data[2];
};

struct String {
  const void* data;
  unsigned flags;
};

struct Location {
  const void* data[2];
  unsigned offset;
};

struct Range {
  const void* data[2];
  unsigned begin, end;
};

struct Token {
  unsigned numbers[4];
  void* data;
};

struct UnsavedFile {
  const char* name;
  const char* contents;
  unsigned long length;
};

struct Libclang {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PYXC_CLANG(result, name, parameters) result(*name) parameters = nullptr;
#include "headers/libclang.def"
#undef PYXC_CLANG
};

// Only after `load_libclang` has succeeded.
const Libclang& clang();

using Cursors = std::vector<Cursor>;

std::string take_string(String text);
std::string spelling(Cursor cursor);
std::string spelling(Type type);
Cursors children(Cursor parent);
// In order, with those of anonymous members in their place.
Cursors fields(Type record);
bool is_record(Cursor cursor);
bool is_array(Type type);
bool is_function(Type type);
bool is_public(Cursor member);
// Where the user sees it: for what a macro expands to, the use of that macro.
Place place_of(Cursor cursor);

// One parsed source text, with all that it includes.
class Unit {
 public:
  struct Error {
    Place place;
    std::string message;
  };
  static constexpr const char* kMainFile = "pyxc-includes";

  // Throws Unreadable if libclang gives up altogether.
  Unit(const std::string& text, const Settings& settings);
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  ~Unit();

  Cursor root() const { return clang().getTranslationUnitCursor(unit_); }
  std::vector<Error> errors() const;
  std::vector<std::string> included_files() const;
  std::vector<std::string> tokens(Cursor cursor) const;  // without comments

 private:
  void* index_;
  void* unit_;
};

}  // namespace pyxc::headers
