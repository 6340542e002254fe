// Carries out the cimport of a header: the declarations that are wanted become a declaration file, as `pyxc bind` would
// write it, which is then read like any other.
#include "sema/header_imports.h"

#include <algorithm>

#include "base/spelling.h"
#include "sema/header_reader.h"
#include "sema/modules.h"

namespace pyxc::sema {
namespace {

using headers::Declaration;

struct ImportedHeader {
  std::string name;
  headers::Catalog catalog;
  headers::Selection declared;
  Scope* scope = nullptr;
};

struct ImportedHeaders {
  std::map<std::string, ImportedHeader> by_name;
  // By namespace and text. A type that two headers get from a third is one type.
  std::map<std::string, Scope*> type_owners;
};

// Null, after saying why, if it cannot be read.
ImportedHeader* open_header(Context& cx, const std::string& quoted, Loc loc) {
  const std::string name = quoted.substr(1, quoted.size() - 2);
  auto& known = cx.part<ImportedHeaders>().by_name;
  if (const auto found = known.find(name); found != known.end()) return &found->second;
  if (name.empty() || name.find_first_of("\"\n\\") != std::string::npos) {
    cx.error(Diag::MissingFile, loc, "this is not the name of a header");
    return nullptr;
  }
  cx.module.uses_cpp |= headers::is_cpp_header_name(name);
  ImportedHeader header{name};
  try {
    header.catalog = dynamic_cast<HeaderReader&>(cx.loader).read_header(
        name, {cx.module.uses_cpp, cx.module.build_settings, {loc.file}});
  } catch (const headers::Unreadable& failure) {
    cx.error(Diag::MissingFile, loc, "{}", failure.what()).with_hint(failure.hint);
    return nullptr;
  }
  header.scope = cx.module.own(Scope{.qualified_name = name, .directives = cx.main_scope->directives});
  // Included from here, so that what the C compiler says of the header points to the cimport.
  const std::string include = name.starts_with('<') ? name : quoted;
  if (std::none_of(cx.module.includes.begin(), cx.module.includes.end(),
                   [&](auto& each) { return each.header == include; }))
    cx.module.includes.push_back({include, "", loc});
  cx.module.has_extern_blocks = true;
  return &(known[name] = std::move(header));
}

headers::Selection declarations_named(const ImportedHeader& header, const std::string& name) {
  headers::Selection found;
  for (size_t index = 0; index < header.catalog.declarations.size(); ++index) {
    const std::vector<std::string>& names = header.catalog.declarations[index].names;
    if (std::find(names.begin(), names.end(), name) != names.end()) found.insert(index);
  }
  return found;
}

// False if no other header has declared this type.
bool share_type(Context& cx, ImportedHeader& header, const Declaration& type) {
  if (type.form != Declaration::Form::Type || type.text.empty()) return false;
  const auto [owner, is_new] =
      cx.part<ImportedHeaders>().type_owners.emplace(type.cpp_namespace + ' ' + type.text, header.scope);
  if (is_new || owner->second == header.scope) return false;
  for (const std::string& name : type.names) {
    if (Entity* entity = owner->second->find(name)) header.scope->names[name] = entity;
  }
  return true;
}

void declare_selection(Context& cx, ImportedHeader& header, headers::Selection wanted, Loc loc) {
  headers::close_selection(header.catalog, wanted);
  std::erase_if(wanted, [&](size_t index) {
    return !header.declared.insert(index).second || share_type(cx, header, header.catalog.declarations[index]);
  });
  if (wanted.empty()) return;
  const FileId file = dynamic_cast<HeaderReader&>(cx.loader).add_derived_file(
      header.name, loc.file, headers::declaration_text(header.catalog, wanted, header.name));
  const syntax::Module& source = parse_file(cx, file, true, true);
  const Enter inside(cx, header.scope);
  cx.state = nullptr;
  cx.extern_block = nullptr;
  cx.has_gil = true;
  cx.muted = 0;
  cx.directives = header.scope->directives;
  declare_module(cx, source.body);
}

// An operator that is no member is found by name where it is used, and no cimport can name one.
void bring_operators(Context& cx, const ImportedHeader& header) {
  for (const size_t index : header.declared) {
    const Declaration& each = header.catalog.declarations[index];
    if (each.form != Declaration::Form::Operator || each.text.empty()) continue;
    if (Entity* entity = header.scope->find(each.names[0])) cx.scope->names.emplace(each.names[0], entity);
  }
}

void report_absent(Context& cx, const ImportedHeader& header, const syntax::Alias& alias) {
  for (const size_t index : declarations_named(header, alias.name)) {
    const std::vector<std::string>& skipped = header.catalog.declarations[index].skipped;
    if (skipped.empty()) continue;
    cx.error(Diag::Unsupported, alias.loc, "cannot import {}", skipped[0])
        .with_hint(fmt::format("declare it by hand, in a 'cdef extern from \"{}\"' block", header.name));
    return;
  }
  Spelling spelling(alias.name);
  for (const Declaration& each : header.catalog.declarations) spelling.consider_all(each.names);
  cx.error(Diag::Undeclared, alias.loc, "'{}' declares no '{}'", header.name, alias.name)
      .with_hint(spelling.hint(fmt::format("`pyxc bind '{}'` lists what it declares", header.name)));
}

// Each word that follows `alias.` in the file. It may be declared by a header that this one includes.
std::set<std::string> members_mentioned(const std::string& text, const std::string& alias) {
  std::set<std::string> names;
  for (size_t at = text.find(alias + "."); at != std::string::npos; at = text.find(alias + ".", at + 1)) {
    std::string name;
    for (size_t next = at + alias.size() + 1;
         std::isalnum(static_cast<unsigned char>(text[next])) != 0 || text[next] == '_'; ++next)
      name += text[next];
    names.insert(name);
  }
  return names;
}

void bind_from_header(Context& cx, const std::string& name, const Entity& entity) {
  cx.scope->names[name] = cx.module.own(entity);
}

// What a failed import binds, so that its uses report nothing more.
Entity failed_import(Context& cx, const std::string& name) {
  return {.form = Entity::Form::Type, .name = name, .type = cx.types.error};
}

}  // namespace

void cimport_header(Context& cx, const syntax::Alias& alias) {
  ImportedHeader* header = open_header(cx, alias.name, alias.loc);
  if (header == nullptr) return bind_from_header(cx, alias.as_name, failed_import(cx, alias.as_name));
  headers::Selection wanted = headers::own_declarations(header->catalog);
  for (const std::string& name : members_mentioned(cx.sources.file(alias.loc.file).text, alias.as_name))
    wanted.merge(declarations_named(*header, name));
  declare_selection(cx, *header, wanted, alias.loc);
  bring_operators(cx, *header);
  bind_from_header(
      cx, alias.as_name,
      {.form = Entity::Form::Module, .name = alias.as_name, .members = header->scope, .text = header->name});
}

void cimport_from_header(Context& cx, const syntax::ImportFrom& import) {
  ImportedHeader* header = open_header(cx, import.module, import.loc);
  const bool is_star = import.names[0].name == "*";
  if (header != nullptr) {
    headers::Selection wanted = is_star ? headers::own_declarations(header->catalog) : headers::Selection();
    for (const syntax::Alias& alias : import.names) wanted.merge(declarations_named(*header, alias.name));
    declare_selection(cx, *header, wanted, import.loc);
    bring_operators(cx, *header);
  }
  if (is_star) {
    if (header == nullptr) return;
    for (const auto& [name, entity] : header->scope->names) {
      // A header has many names that its user does not know of, so the module's own win.
      const Entity* own = cx.scope->find(name);
      if (own == nullptr || own->loc.file != import.loc.file || !own->loc.known()) bind_from_header(cx, name, *entity);
    }
    return;
  }
  for (const syntax::Alias& alias : import.names) {
    const Entity* entity = header != nullptr ? header->scope->find(alias.name) : nullptr;
    if (header != nullptr && entity == nullptr) report_absent(cx, *header, alias);
    bind_from_header(cx, alias.as_name.empty() ? alias.name : alias.as_name,
                     entity != nullptr ? *entity : failed_import(cx, alias.name));
  }
}

}  // namespace pyxc::sema
