// Parses a header, finds its declarations and names them; the other files then word each.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "headers/translator.h"

namespace pyxc::headers {
namespace {

bool is_listed(std::string_view list, const std::string& word) {
  return list.find(" " + word + " ") != std::string_view::npos;
}

constexpr std::string_view kKeywords =
    " and as assert async await break cdef cimport class complex continue cpdef ctypedef def del elif else except "
    "finally for from global if import in include is lambda nonlocal not or pass raise return try while with yield "
    "DEF IF ELIF ELSE None True False ";
// A declaration of one of these would change the meaning of those that follow it.
constexpr std::string_view kPredefined =
    " NULL api bint cppclass fused gil nogil noexcept object operator packed public readonly ";

std::string last_part(const std::string& text, std::string_view separator) {
  const size_t at = text.rfind(separator);
  return at == std::string::npos ? text : text.substr(at + separator.size());
}

// Libraries split a header into parts, which the user never names: those in quotes, those in the library's own folder,
// and the C library's bits/.
bool is_part_of(const std::string& header, const std::string& included, bool is_quoted) {
  const std::string folder = included.substr(0, included.rfind('/') + 1);
  const std::string file = last_part(header, "/");
  const bool is_shared_folder = folder == "sys/" || folder == "linux/";
  return is_quoted || last_part(included, "/") == file || folder == file.substr(0, file.find('.')) + "/" ||
         (folder == "bits/" && included.find("types") == std::string::npos) ||
         (!folder.empty() && !is_shared_folder && header.starts_with(folder));
}

std::set<std::string> own_files(const Unit& unit, std::string header) {
  std::erase_if(header, [](char each) { return each == '<' || each == '>'; });
  std::multimap<std::string, std::string> parts;
  std::string top;
  for (const Cursor each : children(unit.root())) {
    if (each.kind != CursorKind::Include) continue;
    const std::string from = place_of(each).file;
    const std::string file = take_string(clang().getFileName(clang().getIncludedFile(each)));
    const std::vector<std::string> tokens = unit.tokens(each);
    if (from == Unit::kMainFile) top = file;
    if (is_part_of(header, spelling(each), tokens.size() > 2 && tokens[2].starts_with('"'))) parts.emplace(from, file);
  }
  std::set<std::string> own{top};
  for (std::vector<std::string> pending{top}; !pending.empty();) {
    const auto [first, last] = parts.equal_range(pending.back());
    pending.pop_back();
    for (auto part = first; part != last; ++part) {
      if (own.insert(part->second).second) pending.push_back(part->second);
    }
  }
  return own;
}

struct Collector {
  Translator& translator;
  std::set<std::string> own;
  std::map<std::string, size_t> macros;

  void add(Cursor cursor, Declaration::Form form, bool has_c_linkage) {
    const Place place = place_of(cursor);
    if (place.file.empty() || place.file == Unit::kMainFile) return;
    const bool is_macro = cursor.kind == CursorKind::Macro;
    // A reserved name is there for others to use, as when a macro renames it.
    const bool is_own = own.contains(place.file) && !spelling(cursor).starts_with("__");
    if (const auto known = is_macro ? std::nullopt : entry_of(translator, cursor)) {
      translator.entries[*known].declaration.is_own |= is_own;
      return;
    }
    Entry entry{.cursor = cursor, .c_name = spelling(cursor), .has_c_linkage = has_c_linkage};
    if (is_record(cursor) || cursor.kind == CursorKind::Enum) {
      if (is_named_by_typedef(cursor)) entry.c_name = last_part(spelling(clang().getCursorType(cursor)), "::");
      if (is_unnamed(cursor)) entry.c_name.clear();
    }
    entry.declaration = {.form = is_operator(entry.c_name) ? Declaration::Form::Operator : form,
                         .cpp_namespace = is_macro ? "" : namespace_of(cursor),
                         .place = place,
                         .is_own = is_own};
    const size_t index = translator.entries.size();
    if (is_macro) {
      if (const auto [earlier, is_new] = macros.emplace(entry.c_name, index); !is_new) {
        translator.entries[earlier->second].cursor = cursor;
        return;
      }
    } else {
      translator.by_cursor.emplace(clang().hashCursor(clang().getCanonicalCursor(cursor)), index);
    }
    if (cursor.kind == CursorKind::Function) translator.functions.emplace(entry.c_name, index);
    translator.entries.push_back(std::move(entry));
  }

  void add_tag(Cursor tag, bool has_c_linkage) {
    const Cursor definition = clang().getCursorDefinition(tag);
    if (definition.kind == tag.kind && clang().isCursorDefinition(tag) == 0) return;
    const bool is_specialisation = clang().getSpecializedCursorTemplate(tag).kind == CursorKind::ClassTemplate;
    if (is_specialisation) return;
    const bool is_class = translator.is_cpp && is_record(tag) && needs_cppclass(tag);
    const Cursors members = children(tag);
    for (const Cursor member : members) {
      if ((is_record(member) || member.kind == CursorKind::Enum) && (!is_class || !is_member(member)))
        add_tag(member, has_c_linkage);
    }
    add(tag, Declaration::Form::Type, has_c_linkage);
    for (const Cursor member : members) {
      if (member.kind != CursorKind::Friend || tag.kind == CursorKind::ClassTemplate) continue;
      for (const Cursor befriended : children(member)) {
        if (befriended.kind == CursorKind::Function && is_operator(spelling(befriended)))
          add(befriended, Declaration::Form::Value, false);
      }
    }
  }

  static bool is_member(Cursor cursor) {
    const Cursor parent = clang().getCursorSemanticParent(cursor);
    return is_record(parent) || parent.kind == CursorKind::PartialSpecialisation;
  }

  void add_children(Cursor parent, bool has_c_linkage) {
    using enum CursorKind;
    for (const Cursor each : children(parent)) {
      if (each.kind != Macro && each.kind != Include && is_member(each)) continue;
      switch (each.kind) {
        case Unexposed:
        case Linkage: add_children(each, true); break;
        case Namespace:
          // The stubs in libcpp declare the standard library, with what its headers cannot say.
          if (const std::string name = spelling(each); name != "std" && !name.starts_with("__"))
            add_children(each, false);
          break;
        case Struct:
        case Union:
        case Class:
        case ClassTemplate:
        case Enum: add_tag(each, has_c_linkage); break;
        case Typedef:
        case TypeAlias:
        case AliasTemplate: add(each, Declaration::Form::Type, has_c_linkage); break;
        case Function:
          if (clang().getSpecializedCursorTemplate(each).kind == FunctionTemplate) break;
          [[fallthrough]];
        case FunctionTemplate:
        case Variable: add(each, Declaration::Form::Value, has_c_linkage); break;
        case Macro:
          if (!spelling(each).starts_with("__")) add(each, Declaration::Form::Value, has_c_linkage);
          break;
        default: break;
      }
    }
  }
};

// `typedef struct point point;` adds nothing to the struct.
bool repeats_its_tag(const Translator& translator, const Entry& entry) {
  if (entry.cursor.kind != CursorKind::Typedef) return false;
  const Type type = clang().getCanonicalType(clang().getCursorType(entry.cursor));
  const auto tag = entry_of(translator, clang().getTypeDeclaration(type));
  return tag && translator.entries[*tag].c_name == entry.c_name &&
         translator.entries[*tag].declaration.cpp_namespace == entry.declaration.cpp_namespace;
}

// C keeps tags apart from other names, and C++ has namespaces, but a declaration file has one scope.
void name_entries(Translator& translator) {
  std::vector<size_t> order(translator.entries.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_tag = [](const Entry& entry) {
    return is_record(entry.cursor) || entry.cursor.kind == CursorKind::Enum;
  };
  const auto rank = [&](size_t index) {
    const Entry& entry = translator.entries[index];
    return std::tuple(entry.cursor.kind == CursorKind::Macro,
                      !entry.declaration.is_own && (translator.is_cpp || is_tag(entry)),
                      entry.declaration.cpp_namespace.size(), is_tag(entry));
  };
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return rank(a) < rank(b); });
  std::map<std::string, std::string> overloaded;
  std::set<std::string> enumerators;
  for (const size_t index : order) {
    Entry& entry = translator.entries[index];
    if (entry.cursor.kind == CursorKind::Enum && clang().EnumDecl_isScoped(entry.cursor) == 0) {
      for (const Cursor each : children(entry.cursor)) enumerators.insert(spelling(each));
    }
    if (entry.c_name.empty()) continue;
    const bool is_taken = translator.taken_names.contains(entry.c_name);
    const bool is_macro = entry.cursor.kind == CursorKind::Macro;
    if (repeats_its_tag(translator, entry) ||
        (is_macro && (is_taken || enumerators.contains(entry.c_name) || entry.c_name == "NULL"))) {
      entry.is_worded = true;
      continue;
    }
    std::string prefix = entry.declaration.cpp_namespace;
    const bool overloads =
        entry.cursor.kind == CursorKind::Function || entry.cursor.kind == CursorKind::FunctionTemplate;
    std::string& shared = overloaded[overloads ? prefix + "::" + entry.c_name : ""];
    if (prefix.empty() && is_tag(entry)) {
      const CursorKind kind = entry.cursor.kind;
      prefix = kind == CursorKind::Enum ? "enum" : kind == CursorKind::Union ? "union" : "struct";
    }
    if (entry.declaration.form == Declaration::Form::Operator) {
      shared = entry.c_name;
    } else if (!overloads || shared.empty()) {
      shared = fresh_name(translator, is_taken && !prefix.empty() ? prefix + "_" + entry.c_name : entry.c_name);
    }
    entry.name = shared;
    entry.declaration.names = {entry.name};
  }
}

// Many headers expect the C library's to be included first, as it is in a module.
std::string probing_source(const std::string& header, const Settings& settings) {
  std::optional<Unit::Error> failure;
  for (const char* prelude :
       {"", "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n", "#include <Python.h>\n"}) {
    const std::string source = prelude + include_line(header);
    const Unit unit(source, settings);
    const std::vector<Unit::Error> errors = unit.errors();
    if (errors.empty()) return source + macro_probes(unit);
    if (!failure) failure = errors.front();
    if (failure->message.ends_with("file not found")) break;
  }
  const bool is_missing = failure->message.ends_with("file not found");
  constexpr const char* kFolderHint = "install the library's development package, or add its folder with -I";
  if (is_missing && failure->place.file == Unit::kMainFile)
    throw Unreadable(fmt::format("cannot find the header '{}'", header), kFolderHint);
  throw Unreadable(fmt::format("cannot read '{}' as {}: {}:{}: {}", header, settings.is_cpp ? "C++" : "C",
                               failure->place.file, failure->place.line, failure->message),
                   !settings.is_cpp ? "if it is C++, add --cplus or '# distutils: language = c++'; -I adds a folder"
                   : is_missing     ? kFolderHint
                                    : "");
}

// What pyxc supplies comes first, since it needs nothing. Macros come last, since they may need anything.
std::vector<Declaration> in_printing_order(Translator& translator) {
  std::vector<size_t> order(translator.entries.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](size_t index) {
    const Entry& entry = translator.entries[index];
    return entry.is_supplied ? 0 : entry.cursor.kind == CursorKind::Macro ? 2 : 1;
  };
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return rank(a) < rank(b); });
  std::vector<size_t> position(order.size());
  for (size_t at = 0; at < order.size(); ++at) position[order[at]] = at;
  std::vector<Declaration> declarations;
  for (const size_t index : order) {
    Declaration& each = declarations.emplace_back(std::move(translator.entries[index].declaration));
    Selection needs;
    for (const size_t needed : each.needs) needs.insert(position[needed]);
    each.needs.assign(needs.begin(), needs.end());
  }
  return declarations;
}

}  // namespace

std::optional<size_t> entry_of(const Translator& translator, Cursor declaration) {
  const Cursor canonical = clang().getCanonicalCursor(declaration);
  const auto [first, last] = translator.by_cursor.equal_range(clang().hashCursor(canonical));
  for (auto each = first; each != last; ++each) {
    if (clang().equalCursors(canonical, clang().getCanonicalCursor(translator.entries[each->second].cursor)) != 0)
      return each->second;
  }
  return std::nullopt;
}

// Versions of libclang spell a tag that has no name in different ways, but its unified symbol name is stable.
bool is_named_by_typedef(Cursor tag) {
  const std::string symbol = take_string(clang().getCursorUSR(tag));
  const std::string owner = symbol.substr(0, symbol.rfind('@'));
  return owner.ends_with("@SA") || owner.ends_with("@UA") || owner.ends_with("@EA");
}

bool is_unnamed(Cursor tag) {
  const std::string name = spelling(tag);
  return (name.empty() || name.find('(') != std::string::npos) && !is_named_by_typedef(tag);
}

std::string namespace_of(Cursor declaration) {
  const Cursor parent = clang().getCursorSemanticParent(declaration);
  const bool is_scope = parent.kind == CursorKind::Namespace || is_record(parent);
  if (!is_scope && parent.kind != CursorKind::Unexposed && parent.kind != CursorKind::Linkage) return {};
  std::string outer = namespace_of(parent);
  if (parent.kind != CursorKind::Namespace || clang().Cursor_isInlineNamespace(parent) != 0) return outer;
  const std::string name = spelling(parent);
  return outer.empty() || name.empty() ? outer + name : outer + "::" + name;
}

std::string member_name(const std::string& c_name) {
  std::string name = c_name;
  std::replace(name.begin(), name.end(), '$', '_');
  return is_listed(kKeywords, name) ? name + "_" : name;
}

std::string fresh_name(Translator& translator, const std::string& wanted) {
  std::string name;
  for (const char each : wanted) {
    if (std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_') {
      name += each;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_') && !wanted.ends_with('_')) name.pop_back();
  while (is_listed(kKeywords, name) || is_listed(kPredefined, name) || !translator.taken_names.insert(name).second)
    name += '_';
  return name;
}

std::string with_c_name(const std::string& name, const std::string& c_name, const std::string& cpp_namespace) {
  if (name == c_name) return name;
  return fmt::format("{} \"{}{}\"", name, cpp_namespace.empty() ? "" : cpp_namespace + "::", c_name);
}

Catalog read_catalog(const std::string& header, const Settings& settings) {
  const Unit unit(probing_source(header, settings), settings);
  Translator translator{unit, settings.is_cpp};
  Collector{translator, own_files(unit, header)}.add_children(unit.root(), !settings.is_cpp);
  read_macro_probes(translator);
  name_entries(translator);
  for (size_t index = 0; index < translator.entries.size(); ++index) word_entry(translator, index);
  return {in_printing_order(translator), unit.included_files()};
}

}  // namespace pyxc::headers
