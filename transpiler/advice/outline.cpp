#include "advice/outline.h"

#include <algorithm>
#include <utility>

#include "syntax/walk.h"

namespace pyxc::advice {

// Fills an Outline in one walk over the syntax tree.
class OutlineReader {
 public:
  explicit OutlineReader(Outline& outline) : outline_(outline), current_(&outline.definitions.front()) {}

  void read(const syntax::Block& block) {
    for (const syntax::Stmt* stmt : block) read(*stmt);
  }

  void keep_sole_imports() {
    for (const auto& [name, count] : import_counts_) {
      if (outline_.module().bindings.at(name) != count) outline_.imports.erase(name);
    }
  }

 private:
  void read(const syntax::Stmt& stmt) {
    if (stmt.loc.file != outline_.id || stmt.is<syntax::ExternBlock>()) return;
    current_->statements.push_back(&stmt);
    stmt_ = &stmt;
    note_bindings(stmt);
    if (const auto* function = stmt.as<syntax::FunctionDef>()) return read_function(*function);
    if (const auto* loop = stmt.as<syntax::For>()) return read_loop(*loop, *loop->target, {loop->iterable});
    if (const auto* loop = stmt.as<syntax::While>()) return read_loop(*loop, *loop->test, {});
    if (const auto* loop = stmt.as<syntax::ForFrom>())
      return read_loop(*loop, *loop->target, {loop->first, loop->last, loop->step});
    const std::string outer_prefix = prefix_;
    if (const syntax::Identifier* name = class_name(stmt)) prefix_ += name->text + ".";
    syntax::for_each_child(
        stmt,
        [&](const syntax::Expr& child) {
          stmt_ = &stmt;
          read(child);
        },
        [&](const syntax::Stmt& child) { read(child); });
    prefix_ = outer_prefix;
  }

  static const syntax::Identifier* class_name(const syntax::Stmt& stmt) {
    if (const auto* python = stmt.as<syntax::ClassDef>()) return &python->name;
    if (const auto* property = stmt.as<syntax::PropertyDef>()) return &property->name;
    return stmt.is<syntax::CClassDef>() ? &stmt.get<syntax::CClassDef>().name : nullptr;
  }

  bool is_in_class() const { return !prefix_.empty() && !prefix_.ends_with("<locals>."); }

  template <typename Loop>
  void read_loop(const Loop& loop, const syntax::Expr& each_turn, const syntax::Exprs& once) {
    for (const syntax::Expr* each : once) {
      if (each != nullptr) read(*each);
    }
    const auto kind = once.empty() ? report::Loop::Kind::While : report::Loop::Kind::For;
    const uint32_t last = loop.body.empty() ? loop.loc.line : outline_.last_line_of(*loop.body.back());
    current_->loops.push_back({kind, loop.loc, std::max(last, loop.loc.line), ++depth_, &loop});
    read(each_turn);
    read(loop.body);
    --depth_;
    read(loop.orelse);
  }

  void read_function(const syntax::FunctionDef& source) {
    if (!source.has_body) return;
    uint32_t first = source.loc.line;
    for (const syntax::Expr* each : source.decorators) first = std::min(first, each->loc.line);
    Definition& inner = outline_.definitions.emplace_back(
        Definition{&source, &source.body, prefix_ + source.name.text, first, outline_.last_line_of(source)});
    if (prefix_.empty()) outline_.top_level_[source.name.text] = &inner;
    outline_.outer_[&inner] = current_;
    for (const syntax::Parameter& each : source.signature.parameters) {
      ++inner.bindings[each.name.text];
      if (each.default_value != nullptr) read(*each.default_value);
    }
    Definition* const outer = std::exchange(current_, &inner);
    const uint32_t depth = std::exchange(depth_, 0);
    const std::string prefix = std::exchange(prefix_, inner.name + ".<locals>.");
    read(source.body);
    prefix_ = prefix;
    depth_ = depth;
    current_ = outer;
    if (outer->source == nullptr) return;
    for (const auto& [name, mentions] : inner.mentions) outer->entangled.insert(name);
    outer->entangled.insert(inner.entangled.begin(), inner.entangled.end());
  }

  void bind_specially(const std::string& name) {
    if (is_in_class()) return;
    ++current_->bindings[name];
    current_->entangled.insert(name);
  }

  void note_import(const std::string& name, const ImportedName& imported) {
    bind_specially(name);
    if (current_->source != nullptr || is_in_class()) return;
    // `import numpy as np` and `cimport numpy as np` are one import.
    const auto [earlier, is_new] = outline_.imports.try_emplace(name, imported);
    import_counts_[name] += earlier->second.dotted == imported.dotted ? 1 : 0;
  }

  void note_bindings(const syntax::Stmt& stmt) {
    if (const auto* import = stmt.as<syntax::Import>()) {
      for (const syntax::Alias& each : import->names) {
        const std::string head = each.name.substr(0, each.name.find('.'));
        const bool is_renamed = !each.as_name.empty();
        note_import(is_renamed ? each.as_name : head, {is_renamed ? each.name : head, &stmt, import->is_cimport});
      }
    } else if (const auto* from = stmt.as<syntax::ImportFrom>()) {
      for (const syntax::Alias& each : from->names) {
        note_import(each.as_name.empty() ? each.name : each.as_name,
                    {std::string(from->level, '.') + from->module + "." + each.name, &stmt, from->is_cimport});
      }
    } else if (const auto* global = stmt.as<syntax::Global>()) {
      for (const syntax::Identifier& each : global->names) {
        current_->entangled.insert(each.text);
        ++outline_.definitions.front().bindings[each.text];
      }
    } else if (const auto* nonlocal = stmt.as<syntax::Nonlocal>()) {
      for (const syntax::Identifier& each : nonlocal->names) current_->entangled.insert(each.text);
    } else if (const auto* function = stmt.as<syntax::FunctionDef>()) {
      bind_specially(function->name.text);
    } else if (const auto* variable = stmt.as<syntax::CVariable>()) {
      bind_specially(variable->name.text);
    } else if (const syntax::Identifier* name = class_name(stmt)) {
      bind_specially(name->text);
    } else {
      for (const syntax::Expr* each : targets_of(stmt)) note_target(each);
    }
  }

  static syntax::Exprs targets_of(const syntax::Stmt& stmt) {
    syntax::Exprs targets;
    switch (stmt.kind) {
      case syntax::StmtKind::Assign: return stmt.get<syntax::Assign>().targets;
      case syntax::StmtKind::Delete: return stmt.get<syntax::Delete>().targets;
      case syntax::StmtKind::AugAssign: return {stmt.get<syntax::AugAssign>().target};
      case syntax::StmtKind::AnnAssign: return {stmt.get<syntax::AnnAssign>().target};
      case syntax::StmtKind::For: return {stmt.get<syntax::For>().target};
      case syntax::StmtKind::ForFrom: return {stmt.get<syntax::ForFrom>().target};
      case syntax::StmtKind::With:
        for (const auto& item : stmt.get<syntax::With>().items) targets.push_back(item.target);
        break;
      case syntax::StmtKind::Try:
        for (const auto& handler : stmt.get<syntax::Try>().handlers) targets.push_back(handler.target);
        break;
      case syntax::StmtKind::Match:
        for (const auto& each : stmt.get<syntax::Match>().cases) {
          syntax::for_each_expression(
              *each.pattern, [](const syntax::Expr&) {}, [&](const syntax::Expr& name) { targets.push_back(&name); });
        }
        break;
      default: break;
    }
    return targets;
  }

  void note_target(const syntax::Expr* target) {
    if (target == nullptr) return;
    outline_.targets_.insert(target);
    if (const auto* name = target->as<syntax::Name>(); name != nullptr && !is_in_class())
      ++current_->bindings[name->id];
    if (target->is<syntax::Tuple>() || target->is<syntax::List>() || target->is<syntax::Starred>())
      syntax::for_each_child(*target, [&](const syntax::Expr& part) { note_target(&part); });
  }

  void entangle(const syntax::Expr& expr) {
    for_each_part(expr, [&](const syntax::Expr& part) {
      if (const auto* name = part.as<syntax::Name>()) current_->entangled.insert(name->id);
    });
  }

  void read(const syntax::Expr& expr) {
    const uint32_t depth = depth_;
    const syntax::Expr* evaluated_once = nullptr;
    if (const auto* name = expr.as<syntax::Name>()) {
      current_->mentions[name->id].push_back({name, stmt_, depth_});
    } else if (const auto* named = expr.as<syntax::NamedExpr>()) {
      note_target(named->target);
    } else if (const auto* lambda = expr.as<syntax::Lambda>()) {
      entangle(expr);
      for (const syntax::Parameter& each : lambda->parameters) bind_specially(each.name.text);
    } else if (const auto* comprehension = expr.as<syntax::Comprehension>()) {
      if (comprehension->result == syntax::Comprehension::Result::Generator) entangle(expr);
      evaluated_once = comprehension->clauses.front().iterable;
      uint32_t last = expr.loc.line;
      for_each_part(expr, [&](const syntax::Expr& part) { last = std::max(last, part.loc.line); });
      current_->loops.push_back({report::Loop::Kind::Comprehension, expr.loc, last, depth + 1});
      for (const syntax::Comprehension::Clause& clause : comprehension->clauses) {
        note_target(clause.target);
        if (clause.target != nullptr) entangle(*clause.target);
        ++depth_;
      }
    }
    const uint32_t inside = depth_;
    syntax::for_each_child(expr, [&](const syntax::Expr& child) {
      outline_.parents_[&child] = &expr;
      depth_ = &child == evaluated_once ? depth : inside;
      read(child);
    });
    depth_ = depth;
  }

  Outline& outline_;
  Definition* current_;
  const syntax::Stmt* stmt_ = nullptr;
  uint32_t depth_ = 0;
  std::string prefix_;  // of the qualified names here
  std::map<std::string, int> import_counts_;
};

namespace {

// Follows calls a few functions deep, which is as far as it changes a ranking.
void find_call_depths(Outline& outline) {
  constexpr int kLongestCallChain = 4;
  std::map<const Definition*, uint32_t> depths;
  for (int round = 0; round < kLongestCallChain; ++round) {
    std::map<const Definition*, uint32_t> next;
    for (const Definition& caller : outline.definitions) {
      for (const auto& [name, mentions] : caller.mentions) {
        const Definition* callee = outline.function_named(caller, name);
        if (callee == nullptr) continue;
        const uint32_t depth = callee == &caller ? 1 : depths[&caller] + caller.deepest_mention(name);
        next[callee] = std::max(next[callee], depth);
      }
    }
    depths = std::move(next);
  }
  for (Definition& each : outline.definitions) each.call_depth = depths[&each];
}

}  // namespace

Outline::Outline(const SourceManager& sources, FileId id, const syntax::ParseOptions& options)
    : id(id), file(sources.file(id)) {
  std::vector<Diagnostic> lexical;
  Diagnostics reported_already;
  tokens = syntax::tokenize(file.text, id, lexical);
  std::erase_if(tokens, [](const syntax::Token& each) {
    return each.kind == syntax::Tok::Indent || each.kind == syntax::Tok::Dedent;
  });
  source = syntax::parse_module(id, options, sources, tree_, reported_already);
  const bool ends_open = !file.text.empty() && file.text.back() != '\n';
  const auto count = static_cast<uint32_t>(std::count(file.text.begin(), file.text.end(), '\n') + int{ends_open});
  definitions.push_back({.body = &source.body, .name = "<module>", .last_line = count});
  OutlineReader reader(*this);
  reader.read(source.body);
  reader.keep_sole_imports();
  owners_.resize(count + 1, &module());
  for (Definition& each : definitions) {
    each.last_line = std::min(each.last_line, count);
    for (uint32_t line = each.line; line <= each.last_line; ++line) owners_[line] = &each;
  }
  find_call_depths(*this);
}

const Definition& Outline::owner_of(uint32_t line) const { return line < owners_.size() ? *owners_[line] : module(); }

const syntax::Expr* Outline::parent_of(const syntax::Expr& expr) const {
  const auto found = parents_.find(&expr);
  return found == parents_.end() ? nullptr : found->second;
}

bool Outline::is_global(const Definition& from, const std::string& name) const {
  for (const Definition* each = &from; each->source != nullptr; each = outer_.at(each)) {
    if (each->bindings.contains(name)) return false;
  }
  return true;
}

std::string Outline::dotted_name(const Definition& from, const syntax::Expr& expr) const {
  if (const auto* attribute = expr.as<syntax::Attribute>()) {
    const std::string head = dotted_name(from, *attribute->value);
    return head.empty() ? head : head + "." + attribute->attribute.text;
  }
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr || !is_global(from, name->id)) return {};
  if (const auto found = imports.find(name->id); found != imports.end()) return found->second.dotted;
  return module().bindings.contains(name->id) || imports.contains("*") ? "" : name->id;
}

const Definition* Outline::function_named(const Definition& from, const std::string& name) const {
  const auto found = top_level_.find(name);
  return found != top_level_.end() && module().bindings.at(name) == 1 && is_global(from, name) ? found->second
                                                                                               : nullptr;
}

bool Outline::is_unused(const std::string& name) const {
  return std::none_of(definitions.begin(), definitions.end(), [&](const Definition& each) {
    return each.bindings.contains(name) || each.mentions.contains(name);
  });
}

size_t Outline::token_at(Loc loc) const {
  const auto found =
      std::partition_point(tokens.begin(), tokens.end() - 1, [&](const syntax::Token& each) { return each.loc < loc; });
  return found - tokens.begin();
}

size_t Outline::closing_bracket(size_t opening) const {
  using syntax::Tok;
  int depth = 0;
  for (size_t index = opening; index + 1 < tokens.size(); ++index) {
    const Tok kind = tokens[index].kind;
    depth += kind == Tok::LeftParen || kind == Tok::LeftBracket || kind == Tok::LeftBrace ? 1 : 0;
    depth -= kind == Tok::RightParen || kind == Tok::RightBracket || kind == Tok::RightBrace ? 1 : 0;
    if (depth == 0) return index;
  }
  return tokens.size() - 1;
}

Loc Outline::end_of_token(size_t index) const {
  Loc end = tokens[index].loc;
  for (const char each : tokens[index].text) {
    end = each == '\n' ? Loc{id, end.line + 1, 1} : Loc{id, end.line, end.column + 1};
  }
  return end;
}

Loc Outline::end_of_logical_line(Loc from) const {
  size_t index = token_at(from);
  while (index + 2 < tokens.size() && tokens[index + 1].kind != syntax::Tok::Newline) ++index;
  return end_of_token(index);
}

uint32_t Outline::last_line_of(const syntax::Stmt& stmt) const {
  if (stmt.loc.file != id) return 0;
  const syntax::Stmt* last = nullptr;
  syntax::for_each_child(
      stmt, [](const syntax::Expr&) {},
      [&](const syntax::Stmt& child) { last = child.loc.file == id ? &child : last; });
  return last != nullptr ? last_line_of(*last) : end_of_logical_line(stmt.loc).line;
}

std::string Outline::indentation(uint32_t line) const {
  const std::string_view text = file.line(line);
  return std::string(text.substr(0, text.find_first_not_of(" \t")));
}

const syntax::Parameter* Definition::parameter(const std::string& wanted) const {
  if (source == nullptr) return nullptr;
  for (const syntax::Parameter& each : source->signature.parameters) {
    if (each.name.text == wanted) return &each;
  }
  return nullptr;
}

const std::vector<Mention>& Definition::mentions_of(const std::string& wanted) const {
  static const std::vector<Mention> kNoMentions;
  const auto found = mentions.find(wanted);
  return found == mentions.end() ? kNoMentions : found->second;
}

uint32_t Definition::deepest_mention(const std::string& wanted) const {
  uint32_t depth = 0;
  for (const Mention& each : mentions_of(wanted)) depth = std::max(depth, each.depth);
  return depth;
}

uint32_t Definition::depth_at(uint32_t at_line) const {
  uint32_t depth = 0;
  for (const SourceLoop& loop : loops) depth = std::max(depth, loop.spans(at_line) ? loop.depth : 0);
  return depth;
}

void for_each_part(const syntax::Expr& expr, const std::function<void(const syntax::Expr&)>& visit) {
  visit(expr);
  syntax::for_each_child(expr, [&](const syntax::Expr& child) { for_each_part(child, visit); });
}

syntax::Exprs indices_of(const syntax::Subscript& subscript) {
  const auto* tuple = subscript.index->as<syntax::Tuple>();
  return tuple != nullptr ? tuple->elements : syntax::Exprs{subscript.index};
}

bool is_name(const syntax::Expr* expr, const std::string& name) {
  return expr != nullptr && expr->is<syntax::Name>() && expr->get<syntax::Name>().id == name;
}

bool is_none_literal(const syntax::Expr* expr) {
  return expr != nullptr && expr->is<syntax::Constant>() &&
         expr->get<syntax::Constant>().value == syntax::Constant::Value::None;
}

}  // namespace pyxc::advice
