#include "sema/kernels/user_modules.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "sema/definitions.h"
#include "syntax/parser.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

struct KnownModules {
  std::map<std::string, const UserModule*> by_name;
  std::map<const Source*, const UserFunction*> functions;
  std::set<const syntax::Expr*> plain_operands;
  std::map<std::string, bool> is_only_operand;  // of each name and attribute that a function reads
};

// Indexes one module. `Place` is the body in which it stands.
class ModuleIndexer {
 public:
  ModuleIndexer(Context& cx, UserModule& module) : cx_(cx), module_(module) {}

  void index(const syntax::Block& body) {
    Place top{.names = &module_.names};
    for (const syntax::Stmt* each : body) statement(*each, top);
  }

 private:
  struct Place {
    BoundNames* names = nullptr;
    UserFunction* function = nullptr;
    std::string prefix;  // of qualified names
    bool is_fallback = false;
    std::set<std::string> read, global, nonlocal;
  };

  static void bind(Place& place, const std::string& name, NameBinding binding) {
    binding.is_fallback = place.is_fallback;
    place.names->bindings[name].push_back(std::move(binding));
  }

  static void bind_target(Place& place, const syntax::Expr& target, const syntax::Expr* value, Loc loc) {
    if (const auto* name = target.as<syntax::Name>()) return bind(place, name->id, {.loc = loc, .value = value});
    const auto* tuple = target.as<syntax::Tuple>();
    const auto is_name = [](const syntax::Expr* each) { return each->is<syntax::Name>(); };
    if (tuple == nullptr || !std::all_of(tuple->elements.begin(), tuple->elements.end(), is_name))
      return for_each_target_name(target, [&](const syntax::Name& each) { bind(place, each.id, {.loc = loc}); });
    int item = 0;
    for (const syntax::Expr* each : tuple->elements)
      bind(place, each->get<syntax::Name>().id, {.loc = loc, .value = value, .item = item++});
  }

  std::string absolute_name(const syntax::ImportFrom& import) const {
    if (import.level == 0) return import.module;
    std::string base = module_.name;
    for (int level = module_.is_package ? 1 : 0; level < import.level; ++level) {
      const size_t dot = base.rfind('.');
      base.resize(dot == std::string::npos ? 0 : dot);
    }
    return base.empty() || import.module.empty() ? base + import.module : base + "." + import.module;
  }

  void bind_imports(const syntax::Stmt& stmt, Place& place) const {
    if (const auto* import = stmt.as<syntax::Import>()) {
      for (const syntax::Alias& each : import->names) {
        const std::string top = each.name.substr(0, each.name.find('.'));
        const bool is_renamed = !each.as_name.empty();
        bind(place, is_renamed ? each.as_name : top, {.loc = stmt.loc, .module = is_renamed ? each.name : top});
      }
    } else if (const auto* from = stmt.as<syntax::ImportFrom>()) {
      for (const syntax::Alias& each : from->names) {
        if (each.name == "*") {
          place.names->star_imports.push_back(absolute_name(*from));
        } else {
          bind(place, each.as_name.empty() ? each.name : each.as_name,
               {.loc = stmt.loc, .module = absolute_name(*from), .member = each.name});
        }
      }
    }
  }

  void bind_targets(const syntax::Stmt& stmt, Place& place) const {
    if (const auto* assignment = stmt.as<syntax::Assign>()) {
      for (const syntax::Expr* target : assignment->targets) bind_target(place, *target, assignment->value, stmt.loc);
    } else if (const auto* augmented = stmt.as<syntax::AugAssign>()) {
      bind_target(place, *augmented->target, nullptr, stmt.loc);
    } else if (const auto* loop = stmt.as<syntax::For>()) {
      bind_target(place, *loop->target, nullptr, stmt.loc);
    } else if (const auto* with = stmt.as<syntax::With>()) {
      for (const syntax::With::Item& item : with->items) {
        if (item.target != nullptr) bind_target(place, *item.target, nullptr, stmt.loc);
      }
    } else if (const auto* global = stmt.as<syntax::Global>()) {
      for (const syntax::Identifier& each : global->names) place.global.insert(each.text);
    } else if (const auto* nonlocal = stmt.as<syntax::Nonlocal>()) {
      for (const syntax::Identifier& each : nonlocal->names) place.nonlocal.insert(each.text);
    } else if (const auto* result = stmt.as<syntax::Return>()) {
      place.names->results.push_back(result->value);
    } else {
      bind_imports(stmt, place);
    }
  }

  void statement(const syntax::Stmt& stmt, Place& place) {
    if (const auto* definition = stmt.as<syntax::FunctionDef>()) {
      for (const syntax::Expr* each : definition->decorators) expression(*each, place);
      function(stmt, source_of(*definition), definition, place);
      bind(place, definition->name.text, {.loc = stmt.loc, .definition = &stmt});
    } else if (const auto* cls = stmt.as<syntax::ClassDef>()) {
      BoundNames members;
      Place inside{.names = &members, .function = place.function, .prefix = place.prefix + cls->name.text + "."};
      block(cls->body, inside);
      place.read.merge(inside.read);
      bind(place, cls->name.text, {.loc = stmt.loc, .definition = &stmt});
    } else if (const auto* annotated = stmt.as<syntax::AnnAssign>()) {
      if (annotated->value == nullptr) return;
      expression(*annotated->value, place);
      expression(*annotated->target, place);
      bind_target(place, *annotated->target, annotated->value, stmt.loc);
    } else if (const auto* attempt = stmt.as<syntax::Try>()) {
      try_statement(*attempt, place);
    } else {
      bind_targets(stmt, place);
      syntax::for_each_child(
          stmt, [&](const syntax::Expr& each) { expression(each, place); },
          [&](const syntax::Stmt& each) { statement(each, place); });
    }
  }

  void block(const syntax::Block& body, Place& place) {
    for (const syntax::Stmt* each : body) statement(*each, place);
  }

  void try_statement(const syntax::Try& attempt, Place& place) {
    block(attempt.body, place);
    const bool was_fallback = std::exchange(place.is_fallback, true);
    for (const syntax::Try::Handler& handler : attempt.handlers) {
      if (handler.type != nullptr) expression(*handler.type, place);
      if (handler.target != nullptr) bind_target(place, *handler.target, nullptr, handler.loc);
      block(handler.body, place);
    }
    place.is_fallback = was_fallback;
    block(attempt.orelse, place);
    block(attempt.finalbody, place);
  }

  // Notes the operands that gain nothing from being constants.
  void note_use(const syntax::Expr& expr) {
    using Op = syntax::BinaryOperator;
    using Relation = syntax::CompareOperator;
    auto& known = cx_.part<KnownModules>();
    const auto* operation = expr.as<syntax::BinOp>();
    const auto* comparison = expr.as<syntax::Compare>();
    const Op op = operation != nullptr ? operation->op : Op::Pow;
    const bool orders =
        comparison != nullptr && comparison->ops[0] >= Relation::Lt && comparison->ops[0] <= Relation::GtE;
    if (orders || op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div)
      syntax::for_each_child(expr, [&](const syntax::Expr& each) { known.plain_operands.insert(&each); });
    const auto* name = expr.as<syntax::Name>();
    const auto* attribute = expr.as<syntax::Attribute>();
    if (name == nullptr && attribute == nullptr) return;
    bool& is_only =
        known.is_only_operand.try_emplace(name != nullptr ? name->id : attribute->attribute.text, true).first->second;
    is_only = known.plain_operands.erase(&expr) != 0 && is_only;
  }

  void expression(const syntax::Expr& expr, Place& place) {
    if (place.function != nullptr) note_use(expr);
    const auto visit_children = [&] {
      syntax::for_each_child(expr, [&](const syntax::Expr& each) { expression(each, place); });
    };
    if (const auto* name = expr.as<syntax::Name>()) {
      place.read.insert(name->id);
    } else if (const auto* lambda = expr.as<syntax::Lambda>()) {
      function(expr, source_of(*lambda), nullptr, place);
    } else if (const auto* comprehension = expr.as<syntax::Comprehension>()) {
      std::set<std::string> outside = std::exchange(place.read, {});
      visit_children();
      for (const syntax::Comprehension::Clause& clause : comprehension->clauses)
        for_each_target_name(*clause.target, [&](const syntax::Name& each) { place.read.erase(each.id); });
      place.read.merge(outside);
    } else {
      if (const auto* call = expr.as<syntax::Call>()) place.names->calls.push_back(call);
      if (const auto* named = expr.as<syntax::NamedExpr>()) bind(place, named->target->id, {.loc = expr.loc});
      visit_children();
    }
  }

  void function(const syntax::Node& node, Source source, const syntax::FunctionDef* definition, Place& place) {
    for (const syntax::Parameter& each : *source.parameters) {
      if (each.default_value != nullptr) expression(*each.default_value, place);
    }
    source.module = module_.name;
    source.qualified_name = place.prefix + (definition != nullptr ? definition->name.text : "<lambda>");
    const bool is_decorated = definition != nullptr && !definition->decorators.empty();
    UserFunction* made = cx_.module.own(UserFunction{std::move(source), &module_, definition, place.function,
                                                     (is_decorated ? *definition->decorators[0] : node).loc.line});
    module_.functions.push_back(made);
    module_.function_at[&node] = made;
    cx_.part<KnownModules>().functions[&made->source] = made;

    Place inside{.names = &made->names, .function = made, .prefix = made->source.qualified_name + ".<locals>."};
    if (definition != nullptr) {
      block(definition->body, inside);
    } else {
      made->names.results.push_back(made->source.result);
      expression(*made->source.result, inside);
    }
    for (const std::string& name : inside.nonlocal) made->names.bindings.erase(name);
    for (const std::string& name : inside.global) {
      if (made->names.bindings.erase(name) != 0) module_.assigned_by_functions.insert(name);
    }
    for (const std::string& name : inside.read) {
      if (!made->binds(name) && !inside.global.contains(name)) made->free_names.insert(name);
    }
    place.read.insert(made->free_names.begin(), made->free_names.end());
  }

  Context& cx_;
  UserModule& module_;
};

}  // namespace

bool UserFunction::binds(const std::string& name) const {
  return names.bindings.contains(name) ||
         std::any_of(source.parameters->begin(), source.parameters->end(),
                     [&](const syntax::Parameter& each) { return each.name.text == name; });
}

bool UserFunction::captures(const std::string& name) const {
  if (!free_names.contains(name)) return false;
  for (const UserFunction* around = outer; around != nullptr; around = around->outer) {
    if (around->binds(name)) return true;
  }
  return false;
}

std::string UserFunction::identity() const {
  return fmt::format("{}:{}@{}", source.module, source.qualified_name, first_line);
}

bool may_define_kernels(std::string_view source_text) {
  constexpr std::array<std::string_view, 5> kWords{"numba", "pyxc", "jit", "vectorize", "stencil"};
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](std::string_view word) { return source_text.find(word) != std::string_view::npos; });
}

const UserModule& add_user_module(Context& cx, const std::string& name, bool is_package, const syntax::Module& tree) {
  UserModule* module = cx.module.own(UserModule{name, is_package, may_define_kernels(cx.sources.file(tree.file).text)});
  ModuleIndexer(cx, *module).index(tree.body);
  cx.part<KnownModules>().by_name[name] = module;
  return *module;
}

const UserModule* find_user_module(Context& cx, const std::string& name, std::optional<FileId> file) {
  const auto [known, is_new] = cx.part<KnownModules>().by_name.try_emplace(name);
  if (!is_new) return known->second;
  if (!file) file = cx.loader.find_source(name);
  if (!file) return nullptr;
  Diagnostics problems;
  const syntax::ParseOptions options{.cython = false, .ask_unicode = [&cx](auto query, const std::string& text) {
                                       return cx.loader.ask_unicode(query, text);
                                     }};
  const syntax::Module tree = syntax::parse_module(*file, options, cx.sources, cx.tree, problems);
  if (problems.has_errors()) return nullptr;
  return &add_user_module(cx, name, cx.sources.file(*file).path.ends_with("__init__.py"), tree);
}

const UserFunction& find_user_function(Context& cx, const std::string& identity, const std::string& home, Loc loc) {
  const size_t colon = identity.find(':');
  const std::string module_name = colon == std::string::npos ? home : identity.substr(0, colon);
  std::string name = colon == std::string::npos ? identity : identity.substr(colon + 1);
  uint32_t line = 0;
  if (const size_t at = name.find('@'); at != std::string::npos) {
    std::from_chars(name.data() + at + 1, name.data() + name.size(), line);
    name.resize(at);
  }
  const UserModule* module = find_user_module(cx, module_name);
  if (module == nullptr) reject(loc, fmt::format("the source of the module '{}' cannot be read", module_name));
  std::vector<const UserFunction*> found;
  for (const UserFunction* each : module->functions) {
    if (each->source.qualified_name == name) found.push_back(each);
  }
  if (found.empty()) reject(loc, fmt::format("'{}' has no function '{}'", module_name, name));
  if (found.size() == 1) return *found[0];
  std::string lines;
  for (const UserFunction* each : found) lines += fmt::format("{}@{}", lines.empty() ? "" : ", ", each->first_line);
  std::erase_if(found, [&](const UserFunction* each) { return each->first_line != line; });
  if (found.size() > 1) reject_unsupported(loc, fmt::format("line {} of '{}' has several lambdas", line, module_name));
  if (found.empty())
    reject(loc, fmt::format("'{}' has several functions '{}': choose one of {}", module_name, name, lines));
  return *found[0];
}

bool is_only_operand(Context& cx, const std::string& name) {
  const auto& uses = cx.part<KnownModules>().is_only_operand;
  return uses.contains(name) && uses.at(name);
}

const UserFunction* user_function(Context& cx, const Source* source) {
  const auto& functions = cx.part<KnownModules>().functions;
  const auto found = functions.find(source);
  return found != functions.end() ? found->second : nullptr;
}

}  // namespace pyxc::sema::kernels
