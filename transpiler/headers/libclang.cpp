#include "headers/libclang.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <mutex>

namespace pyxc::headers {
namespace {

Libclang loaded_functions;

std::vector<std::string> system_library_names() {
  constexpr int kOldest = 11;
  constexpr int kNewest = 30;
  std::vector<std::string> names{"libclang.so"};
  for (int version = kNewest; version >= kOldest; --version) {
    names.push_back(fmt::format("libclang-{}.so.1", version));
    names.push_back(fmt::format("libclang.so.{}", version));
    names.push_back(fmt::format("libclang.so.{}.1", version));
    names.push_back(fmt::format("/usr/lib/llvm-{}/lib/libclang.so.1", version));
  }
  return names;
}

// What is wrong with that library, or nothing.
std::string try_library(const std::string& name) {
  void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return dlerror();
#define PYXC_CLANG(result, function, parameters)                                                                  \
  loaded_functions.function = reinterpret_cast<decltype(Libclang::function)>(dlsym(library, "clang_" #function)); \
  if (loaded_functions.function == nullptr) return "it has no clang_" #function;
#include "headers/libclang.def"
#undef PYXC_CLANG
  return {};
}

Place place_at(Location location) {
  void* file = nullptr;
  unsigned line = 0;
  clang().getExpansionLocation(location, &file, &line, nullptr, nullptr);
  return {file != nullptr ? take_string(clang().getFileName(file)) : "", line};
}

}  // namespace

std::string load_libclang(const std::vector<std::string>& fallbacks) {
  static std::mutex loading;
  static std::string description;
  const std::scoped_lock lock(loading);
  if (!description.empty()) return description;
  const char* chosen = std::getenv("PYXC_LIBCLANG");
  const bool is_chosen = chosen != nullptr && *chosen != '\0';
  std::vector<std::string> names = is_chosen ? std::vector<std::string>{chosen} : system_library_names();
  if (!is_chosen) names.insert(names.end(), fallbacks.begin(), fallbacks.end());
  std::string problem;
  for (const std::string& name : names) {
    problem = try_library(name);
    if (problem.empty()) return description = fmt::format("{}, from {}", take_string(clang().getClangVersion()), name);
  }
  throw Unreadable(
      is_chosen ? fmt::format("reading a header needs libclang, and PYXC_LIBCLANG does not load: {}", problem)
                : "reading a header needs libclang, which was not found",
      "sudo apt-get install libclang-dev (or pip install libclang), or set PYXC_LIBCLANG to the library's path");
}

const Libclang& clang() { return loaded_functions; }

std::string take_string(String text) {
  const char* characters = clang().getCString(text);
  std::string result = characters != nullptr ? characters : "";
  clang().disposeString(text);
  return result;
}

std::string spelling(Cursor cursor) { return take_string(clang().getCursorSpelling(cursor)); }

std::string spelling(Type type) { return take_string(clang().getTypeSpelling(type)); }

Cursors children(Cursor parent) {
  Cursors found;
  const auto add = [](Cursor child, Cursor, void* list) { return static_cast<Cursors*>(list)->push_back(child), 1; };
  clang().visitChildren(parent, add, &found);
  return found;
}

Cursors fields(Type record) {
  Cursors direct;
  const auto add = [](Cursor field, void* list) { return static_cast<Cursors*>(list)->push_back(field), 1; };
  clang().Type_visitFields(clang().getCanonicalType(record), add, &direct);
  Cursors all;
  for (const Cursor field : direct) {
    const std::string name = spelling(field);
    const Type type = clang().getCanonicalType(clang().getCursorType(field));
    if (!name.empty() && name.find('(') == std::string::npos) {
      all.push_back(field);
    } else if (type.kind == TypeKind::Record && is_public(field)) {
      for (const Cursor inner : fields(type)) all.push_back(inner);
    }
  }
  return all;
}

bool is_record(Cursor cursor) {
  using enum CursorKind;
  return cursor.kind == Struct || cursor.kind == Union || cursor.kind == Class || cursor.kind == ClassTemplate;
}

bool is_array(Type type) {
  return type.kind == TypeKind::Array || (type.kind >= TypeKind::UnsizedArray && type.kind <= TypeKind::DependentArray);
}

bool is_function(Type type) { return type.kind == TypeKind::Function || type.kind == TypeKind::OldStyleFunction; }

bool is_public(Cursor member) { return clang().getCXXAccessSpecifier(member) <= 1; }

Place place_of(Cursor cursor) { return place_at(clang().getCursorLocation(cursor)); }

Unit::Unit(const std::string& text, const Settings& settings) : index_(clang().createIndex(0, 0)) {
  constexpr unsigned kRecordMacros = 0x01;
  constexpr unsigned kSkipFunctionBodies = 0x40;
  // Python.h, which a module includes first, defines these two.
  std::vector<const char*> arguments{
      "-D_GNU_SOURCE",       "-D_FILE_OFFSET_BITS=64", "-w", "-ferror-limit=0",
      "-fno-spell-checking", "-fno-builtin",           "-x", settings.is_cpp ? "c++" : "c"};
  if (settings.is_cpp) arguments.push_back("-std=gnu++17");
  for (const std::string& flag : settings.flags) arguments.push_back(flag.c_str());
  UnsavedFile file{kMainFile, text.c_str(), text.size()};
  unit_ = clang().parseTranslationUnit(index_, kMainFile, arguments.data(), static_cast<int>(arguments.size()), &file,
                                       1, kRecordMacros | kSkipFunctionBodies);
  if (unit_ != nullptr) return;
  clang().disposeIndex(index_);
  throw Unreadable("libclang cannot read headers with these flags", "check the -std flag, and the macros");
}

Unit::~Unit() {
  clang().disposeTranslationUnit(unit_);
  clang().disposeIndex(index_);
}

std::vector<Unit::Error> Unit::errors() const {
  constexpr int kErrorSeverity = 3;
  std::vector<Error> found;
  for (unsigned index = 0, count = clang().getNumDiagnostics(unit_); index < count; ++index) {
    void* each = clang().getDiagnostic(unit_, index);
    if (clang().getDiagnosticSeverity(each) >= kErrorSeverity)
      found.push_back(
          {place_at(clang().getDiagnosticLocation(each)), take_string(clang().getDiagnosticSpelling(each))});
    clang().disposeDiagnostic(each);
  }
  return found;
}

std::vector<std::string> Unit::included_files() const {
  std::vector<std::string> found;
  const auto add = [](void* file, Location*, unsigned depth, void* list) {
    if (depth > 0) static_cast<std::vector<std::string>*>(list)->push_back(take_string(clang().getFileName(file)));
  };
  clang().getInclusions(unit_, add, &found);
  return found;
}

std::vector<std::string> Unit::tokens(Cursor cursor) const {
  constexpr int kComment = 4;
  Token* list = nullptr;
  unsigned count = 0;
  clang().tokenize(unit_, clang().getCursorExtent(cursor), &list, &count);
  std::vector<std::string> found;
  for (unsigned index = 0; index < count; ++index) {
    if (clang().getTokenKind(list[index]) == kComment) continue;
    std::string text = take_string(clang().getTokenSpelling(unit_, list[index]));
    while (text.starts_with("\\\n")) text.erase(0, 2);
    found.push_back(std::move(text));
  }
  clang().disposeTokens(unit_, list, count);
  return found;
}

}  // namespace pyxc::headers
