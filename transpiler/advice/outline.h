// A module's source as advice reads it: its functions, their loops, and each mention of a name.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "report/report.h"
#include "syntax/lexer.h"
#include "syntax/parser.h"

namespace pyxc::advice {

struct SourceLoop {
  report::Loop::Kind kind;
  Loc loc;
  uint32_t last_line = 0;
  uint32_t depth = 1;
  const syntax::Stmt* stmt = nullptr;  // null for a comprehension

  bool spans(uint32_t line) const { return line >= loc.line && line <= last_line; }
};

struct Mention {
  const syntax::Name* name = nullptr;
  const syntax::Stmt* stmt = nullptr;  // the innermost
  uint32_t depth = 0;                  // of loops around it
};

// A function, or the code of the module outside any.
struct Definition {
  const syntax::FunctionDef* source = nullptr;  // null for the module
  const syntax::Block* body = nullptr;
  std::string name;  // qualified
  uint32_t line = 1;
  uint32_t last_line = 0;
  uint32_t call_depth = 0;  // of the loops around the calls of it in this module; recursion counts as one
  std::vector<SourceLoop> loops;
  std::vector<const syntax::Stmt*> statements;  // at any depth, but not those of inner functions
  std::map<std::string, std::vector<Mention>> mentions;
  std::map<std::string, int> bindings;  // how many places bind each name, a parameter being one
  // Names that are more than its own plain variables: global, nonlocal, imported, defined, or seen by inner scopes.
  std::set<std::string> entangled;

  const syntax::Parameter* parameter(const std::string& wanted) const;
  const std::vector<Mention>& mentions_of(const std::string& wanted) const;
  uint32_t deepest_mention(const std::string& wanted) const;
  uint32_t depth_at(uint32_t at_line) const;
  bool spans(uint32_t at_line) const { return at_line >= line && at_line <= last_line; }
};

// A name that the module imports, once, and binds in no other way.
struct ImportedName {
  std::string dotted;
  const syntax::Stmt* stmt = nullptr;
  bool is_cimport = false;
};

class Outline {
 public:
  Outline(const SourceManager& sources, FileId id, const syntax::ParseOptions& options);

  const Definition& module() const { return definitions.front(); }
  const Definition& owner_of(uint32_t line) const;
  const syntax::Expr* parent_of(const syntax::Expr& expr) const;  // null if that is a statement
  bool is_target(const syntax::Expr& expr) const { return targets_.contains(&expr); }
  // Whether `name`, read in `from`, is the module's or a builtin.
  bool is_global(const Definition& from, const std::string& name) const;
  // What a name or a chain of attributes stands for: "numpy.zeros" for `np.zeros`, "len" for the builtin. Else empty.
  std::string dotted_name(const Definition& from, const syntax::Expr& expr) const;
  // The function of the module that `name` stands for in `from`, if nothing else binds that name.
  const Definition* function_named(const Definition& from, const std::string& name) const;
  bool is_unused(const std::string& name) const;

  // ---- The text
  size_t token_at(Loc loc) const;  // the first that does not start before it
  size_t closing_bracket(size_t opening) const;
  Loc end_of_token(size_t index) const;
  Loc end_of_logical_line(Loc from) const;
  uint32_t last_line_of(const syntax::Stmt& stmt) const;
  std::string indentation(uint32_t line) const;
  bool starts_line(Loc loc) const { return indentation(loc.line).size() + 1 == loc.column; }

  const FileId id;
  const SourceFile& file;
  std::vector<syntax::Token> tokens;
  syntax::Module source;
  std::deque<Definition> definitions;  // by line
  std::map<std::string, ImportedName> imports;

 private:
  friend class OutlineReader;

  syntax::Tree tree_;
  std::vector<const Definition*> owners_;  // by line
  std::map<const Definition*, const Definition*> outer_;
  std::map<std::string, const Definition*> top_level_;
  std::map<const syntax::Expr*, const syntax::Expr*> parents_;
  std::set<const syntax::Expr*> targets_;
};

// The expression and all that is in it, each before its parts.
void for_each_part(const syntax::Expr& expr, const std::function<void(const syntax::Expr&)>& visit);
// The indices of `a[i, j]`, or the one of `a[i]`.
syntax::Exprs indices_of(const syntax::Subscript& subscript);
bool is_name(const syntax::Expr* expr, const std::string& name);
bool is_none_literal(const syntax::Expr* expr);

}  // namespace pyxc::advice
