#include "advice/editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace pyxc::advice {
namespace {

std::pair<uint32_t, uint32_t> start_of(const report::Edit& edit) { return {edit.line, edit.column}; }
std::pair<uint32_t, uint32_t> end_of(const report::Edit& edit) { return {edit.end_line, edit.end_column}; }

// Of those at one place, an import comes first and a replacement last.
void put_in_order(Edits& edits) {
  std::set<report::Edit> seen;
  std::erase_if(edits, [&](const report::Edit& each) { return !seen.insert(each).second; });
  const auto key = [](const report::Edit& each) {
    return std::tuple(start_of(each), end_of(each), each.text.find("import ") == std::string::npos);
  };
  std::stable_sort(edits.begin(), edits.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
}

}  // namespace

void Editor::replace(Loc from, Loc to, std::string text) {
  edits.push_back({from.line, from.column, to.line, to.column, std::move(text)});
}

void Editor::replace_token(Loc at, std::string text) {
  const size_t index = outline_.token_at(at);
  has_failed |= outline_.tokens[index].loc != at;
  replace(at, outline_.end_of_token(index), std::move(text));
}

void Editor::insert_before(const syntax::Stmt& stmt, const std::string& line) {
  // A declaration starts before its name, and a definition at its decorators.
  const Definition& owner = outline_.owner_of(stmt.loc.line);
  size_t first = outline_.token_at(owner.source == &stmt ? Loc{outline_.id, owner.line, 1} : stmt.loc);
  const bool is_declaration = stmt.is<syntax::CVariable>() || stmt.is<syntax::FunctionDef>();
  while (is_declaration && first > 0 && outline_.tokens[first - 1].kind != syntax::Tok::Newline) --first;
  const Loc start = outline_.tokens[first].loc;
  has_failed |= stmt.loc.file != outline_.id || !outline_.starts_line(start);
  insert({outline_.id, start.line, 1}, outline_.indentation(start.line) + line + "\n");
}

void Editor::insert_after(const syntax::Stmt& stmt, const std::string& line) {
  const uint32_t last = outline_.last_line_of(stmt);
  const Loc end = outline_.end_of_logical_line(stmt.loc);
  for (size_t index = outline_.token_at(stmt.loc); outline_.tokens[index].loc < end; ++index)
    has_failed |= outline_.tokens[index].text == ";";
  has_failed |= !outline_.starts_line(stmt.loc);
  insert({outline_.id, last, static_cast<uint32_t>(outline_.file.line(last).size() + 1)},
         "\n" + outline_.indentation(stmt.loc.line) + line);
}

void Editor::add_import(const std::string& statement) {
  const syntax::Block& body = outline_.source.body;
  uint32_t line = 0;
  for (const syntax::Stmt* each : body) {
    const bool is_docstring = each == body.front() && syntax::docstring(body) != nullptr;
    if (each->loc.file != outline_.id ||
        !(is_docstring || each->is<syntax::Import>() || each->is<syntax::ImportFrom>()))
      break;
    line = outline_.last_line_of(*each) + 1;
  }
  insert({outline_.id, line != 0 ? line : outline_.tokens.front().loc.line, 1}, statement + "\n");
}

std::string Editor::spelled(const std::string& type) const {
  if (dialect_ != Dialect::PureMode) return type;
  const size_t start = type.starts_with("const ") ? 6 : 0;
  const size_t axes = std::min(type.find('['), type.size());
  std::string element = type.substr(start, axes - start);
  if (outline_.module().bindings.contains(element)) return element;
  if (element.starts_with("unsigned ")) element.replace(0, 9, "u");
  std::erase(element, ' ');
  return "cython." + element + type.substr(axes);
}

void Editor::annotate(const syntax::Parameter& parameter, const std::string& annotation) {
  const size_t name = outline_.token_at(parameter.name.loc);
  has_failed |= parameter.annotation != nullptr;
  const Loc end = outline_.end_of_token(name);
  if (parameter.default_value == nullptr) return insert(end, ": " + annotation);
  replace(end, outline_.tokens[name + 2].loc, ": " + annotation + " = ");
}

void Editor::declare(const Definition& function, const std::string& name, const std::string& type) {
  if (const syntax::Parameter* parameter = function.parameter(name)) {
    if (dialect_ != Dialect::Cython) return annotate(*parameter, spelled(type));
    replace(parameter->type != nullptr ? parameter->loc : parameter->name.loc, parameter->name.loc, type + " ");
    return;
  }
  declare_locals(function, {name}, type);
}

void Editor::declare_locals(const Definition& function, const std::vector<std::string>& names,
                            const std::string& type) {
  if (names.empty()) return;
  const syntax::Stmt& first = *function.body->at(syntax::docstring(*function.body) != nullptr ? 1 : 0);
  if (dialect_ == Dialect::Cython) return insert_before(first, fmt::format("cdef {} {}", type, fmt::join(names, ", ")));
  for (const std::string& name : names) insert_before(first, name + ": " + spelled(type));
}

void Editor::add_cython_decorator(const Definition& function, const std::string& name) {
  const auto imported = outline_.imports.find("cython");
  if (imported == outline_.imports.end()) {
    has_failed |= !outline_.is_unused("cython");
    add_import("cimport cython");
  } else {
    has_failed |= imported->second.dotted != "cython";
  }
  // Last, since a decorator that runs may have to be the outermost.
  const uint32_t line = function.source->name.loc.line;
  insert({outline_.id, line, 1}, outline_.indentation(line) + "@cython." + name + "\n");
}

void Editor::add_option(const syntax::Expr& decorator, const std::string& option) {
  const Loc end = outline_.end_of_logical_line(decorator.loc);
  if (!decorator.is<syntax::Call>()) return insert(end, "(" + option + ")");
  const size_t last = outline_.token_at({end.file, end.line, end.column - 1}) - 1;
  const syntax::Tok kind = outline_.tokens[last].kind;
  const char* separator = kind == syntax::Tok::LeftParen ? "" : kind == syntax::Tok::Comma ? " " : ", ";
  insert(outline_.end_of_token(last), separator + option);
}

bool can_combine(const Edits& a, const Edits& b) {
  return std::none_of(a.begin(), a.end(), [&](const report::Edit& one) {
    return std::any_of(b.begin(), b.end(), [&](const report::Edit& other) {
      return one != other && start_of(one) < end_of(other) && start_of(other) < end_of(one);
    });
  });
}

EditedText apply_edits(const SourceFile& file, Edits edits) {
  put_in_order(edits);
  EditedText edited{.origins = {0, 1}};
  uint32_t line = 1;
  size_t copied = 0;
  const auto offset = [&](uint32_t number, uint32_t column) {
    return number <= file.line_starts.size() ? file.line_starts[number - 1] + column - 1 : file.text.size();
  };
  const auto append = [&](std::string_view text, bool is_original) {
    edited.text += text;
    for (const char each : text) {
      if (each == '\n') edited.origins.push_back(is_original ? ++line : line);
    }
  };
  for (const report::Edit& edit : edits) {
    append(std::string_view(file.text).substr(copied, offset(edit.line, edit.column) - copied), true);
    append(edit.text, false);
    copied = offset(edit.end_line, edit.end_column);
    if (edit.end_column == 1) edited.origins.back() = edit.end_line;
    line = edit.end_line;
  }
  append(std::string_view(file.text).substr(copied), true);
  return edited;
}

Edits for_the_report(const SourceManager& sources, FileId file, Edits edits) {
  put_in_order(edits);
  Edits joined;
  for (report::Edit& each : edits) {
    each.column = report::character_column(sources, {file, each.line, each.column});
    each.end_column = report::character_column(sources, {file, each.end_line, each.end_column});
    if (joined.empty() || end_of(joined.back()) != start_of(each)) {
      joined.push_back(std::move(each));
    } else {
      joined.back() = {joined.back().line, joined.back().column, each.end_line, each.end_column,
                       joined.back().text + each.text};
    }
  }
  return joined;
}

}  // namespace pyxc::advice
