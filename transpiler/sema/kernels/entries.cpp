#include "sema/kernels/entries.h"

#include <algorithm>

#include "sema/kernels/entry_functions.h"
#include "sema/kernels/source_marks.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/kernels/times.h"
#include "sema/kernels/type_text.h"
#include "sema/resolver.h"

namespace pyxc::sema::kernels {
namespace {

using Need = EntryRequest::Need;

constexpr int kEntryTableVersion = 1;

// The widest first. A Taichi kernel that needs a small constant, such as a dimension, may yet take any sizes.
std::vector<EntryRequest> generalisations(Context& cx, const EntryRequest& request) {
  constexpr int64_t kLeastSize = 9;
  std::vector<EntryRequest> wider;
  if (!taichi::is_function(cx, request.kernel)) {
    wider.emplace_back(request).kernel = widened(cx, request.kernel);
    return wider;
  }
  for (const int64_t least : {int64_t{0}, kLeastSize}) {
    EntryRequest& general = wider.emplace_back(request);
    general.kernel = taichi::generalised(cx, request.kernel, least);
    for (TypeRef& each : general.parameters) each = taichi::generalised(cx, each, least);
  }
  return wider;
}

class EntryTable {
 public:
  explicit EntryTable(Context& cx) : cx_(cx) {}

  void add(const EntryRequest& request) {
    // What is compiled for any value of a captured integer serves every kernel of its factory.
    for (const EntryRequest& general : generalisations(cx_, request)) {
      if (!try_add(general)) return;
    }
    const std::optional<TypingError> error = try_add(request);
    if (!error) return;
    if (request.need == Need::Required || (request.need == Need::Possible && error->is_unsupported)) {
      report_typing_error(cx_, *error);
    } else if (request.need == Need::Possible) {
      cx_.warning(Diag::Typing, error->loc, "{}; calling the kernel will raise TypingError", error->message)
          .with_hint(explain(cx_, *error));
    }
    refuse(request, *error);
  }

  // The kernels at the top of the module that took their types from callers can be called with those from Python too.
  void add_callees() {
    for (const Instance* each : std::vector(instances_)) {
      const Types& made = kernels_made(cx_);
      const Structure& function = *structure_of(cx_, each->callee);
      const bool is_visible = function.source->module == cx_.module.name && function.argument == nullptr &&
                              function.members.empty() &&
                              std::find(made.begin(), made.end(), each->callee) != made.end();
      if (!is_visible) continue;
      Types parameters = each->parameters;
      for (TypeRef& type : parameters) {
        if (is_array(type)) type = array_type(cx_, type->element, type->axes.size(), layout_of(type));
      }
      if (types_text(cx_, parameters).find("pyobject") == std::string::npos)
        try_add({each->callee, parameters, nullptr, function.source->loc, Need::Optional});
    }
  }

  bool has_tried(const Source* source) const { return tried_.contains(source); }
  bool is_empty() const { return entries_.empty() && refusals_.empty(); }

  Expr* value(Loc loc) {
    Exprs arguments{constant(cx_,
                             tuple({number(kEntryTableVersion), tuple(entries_), tuple(globals_), tuple(refusals_),
                                    text(cx_.module.name)}),
                             loc),
                    integer(cx_, cx_.types.ssize, std::ssize(addresses_), loc)};
    for (checked::Function* each : addresses_) {
      Expr* function = make(cx_, ExprKind::Function, each->type, loc);
      function->function = each;
      arguments.push_back(cast(cx_, function, cx_.types.void_pointer));
    }
    return call_with_any_arguments(cx_, "kernel_table", std::move(arguments), cx_.types.object, loc);
  }

 private:
  using Item = checked::Constant;
  static Item text(std::string value) { return {.kind = Item::Kind::Str, .text = std::move(value)}; }
  static Item number(int64_t value) { return {.kind = Item::Kind::Int, .text = std::to_string(value)}; }
  static Item tuple(std::vector<Item> items) { return {.kind = Item::Kind::Tuple, .items = std::move(items)}; }

  Item address(checked::Function* function) {
    addresses_.push_back(function);
    return number(std::ssize(addresses_) - 1);
  }

  const Source* source_within(TypeRef kernel) { return structure_of(cx_, function_within(cx_, kernel))->source; }
  Item identity(const EntryRequest& request) {
    return text(user_function(cx_, source_within(request.kernel))->identity());
  }

  Item parameter_texts(const EntryRequest& request) {
    std::vector<Item> texts;
    for (const TypeRef each : request.parameters) texts.push_back(text(type_text(cx_, each)));
    return tuple(std::move(texts));
  }

  Item global_index(const GlobalUse& use) {
    const auto key = std::tuple(use.module, use.name, use.storage);
    if (!global_indices_.contains(key)) {
      Item global = tuple({text(use.module), text(use.name), text(type_text(cx_, use.type)),
                           use.storage != nullptr ? address(compile_freezer(cx_, use)) : number(-1)});
      global_indices_[key] = std::ssize(globals_);
      globals_.push_back(std::move(global));
    }
    return number(global_indices_.at(key));
  }

  // The mark of another module that has this function is checked as a constant global of that module.
  std::optional<Item> mark_index(const Source* source) {
    const UserFunction* function = user_function(cx_, source);
    if (function == nullptr || source->module == cx_.module.name) return std::nullopt;
    const std::string name(kSourceMarkName);
    const auto [known, is_new] = global_indices_.try_emplace({source->module, name, nullptr}, std::ssize(globals_));
    if (is_new) {
      const std::string type = fmt::format("literal({})", source_mark(cx_.sources.file(source->loc.file).text));
      globals_.push_back(tuple({text(source->module), text(name), text(type), number(-1)}));
    }
    return number(known->second);
  }

  std::optional<TypingError> try_add(const EntryRequest& request) {
    const auto [known, is_new] = outcomes_.try_emplace({request.kernel, request.parameters});
    if (!is_new) return known->second;
    tried_.insert(source_within(request.kernel));
    try {
      compile(request);
    } catch (const TypingError& error) {
      known->second = error;
      // The library knows too little of times to say that such a kernel is wrong.
      known->second->is_unsupported |=
          involves_time(cx_, request.kernel) || involves_time(cx_, tuple_type(cx_, request.parameters));
    }
    return known->second;
  }

  void compile(const EntryRequest& request) {
    const EntryKind kind = entry_kind(cx_, request.kernel);
    const CompiledEntry entry =
        kind == EntryKind::Call ? compile_call_entry(cx_, request) : compile_ufunc_loop(cx_, request);
    std::vector<Item> globals;
    std::set<std::string> listed;
    const auto list = [&](std::optional<Item> index) {
      if (index && listed.insert(index->text).second) globals.push_back(std::move(*index));
    };
    for (const Instance* each : instances_reached(*entry.instance)) {
      if (reached_.insert(each).second) instances_.push_back(each);
      tried_.insert(structure_of(cx_, each->callee)->source);
      list(mark_index(structure_of(cx_, each->callee)->source));
      for (const GlobalUse& use : globals_read(cx_, *each)) {
        list(global_index(use));
        if (function_within(cx_, use.type) != nullptr) list(mark_index(source_within(use.type)));
      }
    }
    const std::string layout = kind == EntryKind::Generalized ? structure_of(cx_, request.kernel)->text : "";
    entries_.push_back(tuple({text(entry_kind_name(kind)), identity(request), text(type_text(cx_, request.kernel)),
                              parameter_texts(request), text(type_text(cx_, entry.result)), text(layout),
                              address(entry.function), tuple(std::move(globals))}));
  }

  void refuse(const EntryRequest& request, const TypingError& error) {
    // The module keeps this text, and must not depend on the folder in which it was built.
    const auto place = [&](Loc loc) {
      const std::string& path = cx_.sources.file(loc.file).path;
      return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), loc.line);
    };
    std::string message = error.loc.known() ? place(error.loc) + ": " + error.message : error.message;
    for (const auto& [loc, callee] : error.calls)
      message += "\nin " + callee + (loc.known() ? ", called at " + place(loc) : "");
    refusals_.push_back(tuple({identity(request),
                               parameter_texts(request),
                               text(message),
                               {.kind = error.is_unsupported ? Item::Kind::False : Item::Kind::True}}));
  }

  Context& cx_;
  std::vector<Item> entries_, globals_, refusals_;
  std::vector<checked::Function*> addresses_;
  std::map<std::tuple<std::string, std::string, const Variable*>, int64_t> global_indices_;
  std::map<std::pair<TypeRef, Types>, std::optional<TypingError>> outcomes_;
  std::set<const Source*> tried_;
  std::set<const Instance*> reached_;
  std::vector<const Instance*> instances_;  // those reached, in order
};

const Source& source_of_kernel(Context& cx, TypeRef kernel) {
  return *structure_of(cx, function_within(cx, kernel))->source;
}

Types own_kernels(Context& cx) {
  Types kernels = kernels_made(cx);
  std::erase_if(kernels, [&](TypeRef each) { return source_of_kernel(cx, each).module != cx.module.name; });
  return kernels;
}

// A kernel without parameters needs no signature.
void add_signatures(Context& cx, EntryTable& table, TypeRef kernel, Need need) {
  const Source& source = source_of_kernel(cx, kernel);
  const std::vector<Types> signatures = declared_signatures(cx, function_within(cx, kernel));
  if (signatures.empty() && source.parameters->empty())
    table.add({kernel, {}, nullptr, {}, std::max(need, Need::Possible)});
  for (const Types& each : signatures) table.add({kernel, {each.begin(), each.end() - 1}, each.back(), {}, need});
}

void warn_of_untyped(Context& cx, const EntryTable& table, const Types& kernels) {
  std::vector<const Source*> untyped;
  for (const TypeRef each : kernels) {
    if (const Source& source = source_of_kernel(cx, each); !table.has_tried(&source)) untyped.push_back(&source);
  }
  if (untyped.empty() || cx.diagnostics.has_errors()) return;
  const std::string others = untyped.size() == 1 ? " has" : fmt::format(" and {} more have", untyped.size() - 1);
  cx.warning(Diag::Strict, untyped[0]->loc,
             "the kernel '{}'{} no types, so a call from Python will run as ordinary Python",
             untyped[0]->qualified_name, others)
      .with_hint("give it a signature, or record its types with `pyxc trace -- COMMAND`");
}

void refuse_objects(Context& cx) {
  for (const Remark& each : cx.remarks) {
    if (each.pass == "kernels" && each.message.starts_with("works on Python objects"))
      cx.error(Diag::Strict, each.loc, "this {}", each.message);
  }
}

}  // namespace

void compile_entries(Context& cx, const syntax::Module& source) {
  const bool is_traced = !cx.module.is_cython_source && has_declaration_file(cx);
  if (cx.module.is_cython_source || (!is_traced && !may_define_kernels(cx.sources.file(source.file).text))) return;
  survey_kernels(cx, add_user_module(cx, cx.module.name, cx.module.is_package, source));
  const Types kernels = own_kernels(cx);
  const std::vector<EntryRequest> requests = read_declaration_file(cx);
  if (cx.diagnostics.has_errors()) return;

  EntryTable table(cx);
  for (const TypeRef each : kernels) {
    const bool is_inner = user_function(cx, &source_of_kernel(cx, each))->outer != nullptr;
    add_signatures(cx, table, each, is_inner ? Need::Possible : Need::Required);
  }
  for (const EntryRequest& each : requests) {
    const bool has_signatures = !declared_signatures(cx, function_within(cx, each.kernel)).empty();
    has_signatures ? add_signatures(cx, table, each.kernel, each.need) : table.add(each);
  }
  if (!is_traced) {
    table.add_callees();
    warn_of_untyped(cx, table, kernels);
  }
  if (cx.options.strict) refuse_objects(cx);
  const Loc loc{source.file, 1, 1};
  const Body store = collect(cx, [&] {
    const auto define = [&](std::string_view name, Expr* value) {
      Expr* global = make(cx, ExprKind::Global, cx.types.object, loc);
      global->text = name;
      emit_assign(cx, global, value);
    };
    const std::string_view text = cx.sources.file(source.file).text;
    if (!kernels.empty() || text.find("numba.extending") != std::string_view::npos)
      define(kSourceMarkName, to_object(cx, integer_literal(cx, source_mark(text), loc)));
    if (!table.is_empty()) define("__pyxc_kernels__", table.value(loc));
  });
  cx.body->insert(cx.body->begin(), store.begin(), store.end());
}

}  // namespace pyxc::sema::kernels
