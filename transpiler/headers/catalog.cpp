// Selects from a catalog, prints the selection, and encodes the whole for the cache.
#include "headers/catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "headers/archive.h"

namespace pyxc::headers {
namespace {

void select_with_needs(const Catalog& catalog, size_t index, Selection& selection) {
  if (!selection.insert(index).second) return;
  for (const size_t needed : catalog.declarations[index].needs) select_with_needs(catalog, needed, selection);
}

}  // namespace

std::string include_line(const std::string& header) {
  return header.starts_with('<') ? "#include " + header + "\n" : "#include \"" + header + "\"\n";
}

bool is_cpp_header_name(const std::string& header) {
  const size_t dot = header.rfind('.');
  if (dot == std::string::npos || header.find('/', dot) != std::string::npos) return true;
  const std::string ending = header.substr(dot, header.find('>') - dot);
  return ending == ".hpp" || ending == ".hh" || ending == ".hxx" || ending == ".h++" || ending == ".H";
}

Selection own_declarations(const Catalog& catalog) {
  Selection own;
  for (size_t index = 0; index < catalog.declarations.size(); ++index) {
    if (catalog.declarations[index].is_own) own.insert(index);
  }
  return own;
}

void close_selection(const Catalog& catalog, Selection& selection) {
  Selection closed;
  for (const size_t index : selection) select_with_needs(catalog, index, closed);
  const auto is_selected_type = [&](size_t index) {
    return catalog.declarations[index].form == Declaration::Form::Type && closed.contains(index);
  };
  for (const size_t index : own_declarations(catalog)) {
    const Declaration& each = catalog.declarations[index];
    if (each.form == Declaration::Form::Operator && std::any_of(each.needs.begin(), each.needs.end(), is_selected_type))
      select_with_needs(catalog, index, closed);
  }
  selection = std::move(closed);
}

std::string declaration_text(const Catalog& catalog, const Selection& selection, const std::string& header) {
  constexpr std::string_view kConstants = "enum:\n";
  std::string cimports;
  std::string blocks;
  const Declaration* previous = nullptr;
  const auto is_compound = [](const Declaration& each) { return each.text.find(":\n") != std::string::npos; };
  for (const size_t index : selection) {
    const Declaration& each = catalog.declarations[index];
    if (each.form == Declaration::Form::Cimport) cimports += each.text;
    if (each.form == Declaration::Form::Cimport || each.text.empty()) continue;
    std::string_view text = each.text;
    if (previous == nullptr || previous->cpp_namespace != each.cpp_namespace) {
      blocks += fmt::format("\ncdef extern from \"{}\"{}:\n", header,
                            each.cpp_namespace.empty() ? "" : " namespace \"" + each.cpp_namespace + '"');
    } else if (text.starts_with(kConstants) && previous->text.starts_with(kConstants)) {
      text.remove_prefix(kConstants.size());
    } else if (is_compound(each) || is_compound(*previous)) {
      blocks += '\n';
    }
    while (!text.empty()) {
      const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
      blocks.append("    ").append(text.substr(0, length));
      text.remove_prefix(length);
    }
    previous = &each;
  }
  if (blocks.empty()) blocks = fmt::format("\ncdef extern from \"{}\":\n    pass\n", header);
  return cimports.empty() ? blocks : "\n" + cimports + blocks;
}

static void archive_fields(Archive& archive, Declaration& each) {
  archive(each.form, each.names, each.cpp_namespace, each.text, each.place, each.is_own, each.needs, each.skipped);
}

std::string encode(const Catalog& catalog) {
  Catalog copy = catalog;
  Archive archive;
  archive(copy.declarations, copy.files);
  return archive.output();
}

bool decode(std::string_view bytes, Catalog& catalog) {
  Archive archive(bytes);
  archive(catalog.declarations, catalog.files);
  return archive.was_read_whole() &&
         std::all_of(catalog.declarations.begin(), catalog.declarations.end(), [&](const Declaration& each) {
           return std::all_of(each.needs.begin(), each.needs.end(),
                              [&](size_t index) { return index < catalog.declarations.size(); });
         });
}

}  // namespace pyxc::headers
