// The body of an extension type: its Python methods, special methods and properties, and the statements that run with
// the type's dict as their namespace.
//
// A type exists from the start of the module, and code above its class statement may use it. So the definitions that
// evaluate nothing are moved up to the start too.
#include <algorithm>
#include <utility>

#include "sema/definitions.h"
#include "sema/extension_class.h"
#include "sema/numbers.h"
#include "sema/signature_text.h"
#include "sema/special_methods.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

bool evaluates_nothing(const Expr* function) {
  return function->kind == ExprKind::MakeFunction &&
         std::all_of(function->operands.begin(), function->operands.end(), [](const Expr* operand) {
           return operand->kind == ExprKind::Zero || operand->kind == ExprKind::Constant;
         });
}

// Whether a value of the class can refer to other objects.
bool can_join_cycle(TypeRef type) {
  const auto is_atom = [type](const char* name) { return type->is_builtin(name); };
  const auto atoms = {"bool", "int", "float", "complex", "str", "bytes", "bytearray"};
  return type->is_object() && std::none_of(atoms.begin(), atoms.end(), is_atom);
}

struct Property {
  Loc loc;
  std::optional<std::string> doc;
  std::map<std::string, const syntax::FunctionDef*> accessors;  // by "getter", "setter" and "deleter"
  bool is_emitted = false;
};

class ClassBody {
 public:
  ClassBody(Context& cx, ExtensionClass& cls, const ClassSyntax& source)
      : cx_(cx), cls_(cls), type_(*cls.checked), source_(source), loc_(source.name.loc) {}

  void define() {
    statements_ = class_statements(cx_, source_.body);
    std::erase_if(statements_, [this](const syntax::Stmt* stmt) { return cls_.field_statements.contains(stmt); });
    read_options();
    make_ready();
    Enter enter(cx_, cls_.scope);
    cx_.directives = cls_.decorators.directives;
    cls_.scope->function = cx_.state->function;
    cls_.scope->class_namespace = primitive(cx_, "type_dict", {self_type()}, loc_);
    declare_names();
    survey();
    plan_construction(cx_, cls_, statements_);
    Body whole = collect(cx_, [this] {
      provide_own_names();
      for (const syntax::Stmt* stmt : statements_) define_statement(*stmt);
      if (cls_.is_dataclass) define_dataclass();
      check_comparisons();
      expose_fields(cx_, cls_, defined_names_);
      emit_evaluate(cx_, primitive(cx_, "type_finish", {self_type()}, loc_));
    });
    // What a class adds by default depends on what its bases define, so it never runs before them.
    cls_.body_runs_late =
        !can_move_whole_ || type_.is_ready_late || (cls_.base != nullptr && cls_.base->body_runs_late);
    Body& destination = cls_.body_runs_late ? *cx_.body : cx_.part<Extensions>().early;
    destination.insert(destination.end(), whole.begin(), whole.end());
  }

 private:
  Expr* self_type() { return type_object(cx_, cls_.type, loc_); }
  MethodOf as_method() const { return {.self_type = cls_.type, .extension = &type_}; }

  void declare_names() {
    declare_class_names(cx_, scan_bindings(cx_, statements_));
    for (const auto& [name, method] : cls_.methods) {
      if (!method->is_overridable || cls_.scope->find(name) != nullptr) continue;
      declare(cx_, *cls_.scope, {.form = Entity::Form::ClassName, .name = name, .loc = method->loc});
    }
  }

  // The body of a Python class starts with these two bound. Here they are added only if a statement reads them.
  void provide_own_names() {
    std::set<std::string> read;
    const syntax::ExprVisitor on_expr = [&](const syntax::Expr& expr) {
      if (const auto* name = expr.as<syntax::Name>()) read.insert(name->id);
      syntax::for_each_child(expr, on_expr);
    };
    const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
      if (!stmt.is<syntax::FunctionDef>()) syntax::for_each_child(stmt, on_expr, on_stmt);
    };
    for (const syntax::Stmt* stmt : statements_) on_stmt(*stmt);
    for (const auto& [name, value] : {std::pair{"__qualname__", type_.python_name}, {"__module__", cx_.module.name}}) {
      if (!read.contains(name)) continue;
      if (cls_.scope->find(name) == nullptr)
        declare(cx_, *cls_.scope, {.form = Entity::Form::ClassName, .name = name, .loc = loc_});
      assign_name(cx_, name, str_constant(cx_, value, loc_), loc_);
    }
  }

  const syntax::Expr* only_argument(const char* decorator) {
    const syntax::Expr* mark = cls_.decorators.mark(decorator);
    if (mark == nullptr) return nullptr;
    const auto* call = mark->as<syntax::Call>();
    if (call != nullptr && call->arguments.size() == 1) return call->arguments[0];
    cx_.error(Diag::Directive, mark->loc, "'{}' takes one argument", decorator);
    return nullptr;
  }

  void read_options() {
    const auto is_on = [this](const char* name) { return class_option(cx_, cls_.decorators, name) == true; };
    type_.doc = with_class_signature(cx_, source_.body, cls_.type->name, cls_.decorators.directives,
                                     documentation(cx_, source_.body));
    type_.is_internal = is_on("internal");

    type_.no_gc_clear = is_on("no_gc_clear");
    type_.total_ordering = is_on("total_ordering");
    type_.has_c_api_operators = is_on("c_api_binop_methods");
    type_.is_collected = !is_on("no_gc") && std::any_of(cls_.fields.begin(), cls_.fields.end(), [](const auto& field) {
      return field.is_stored && field.name != "__weakref__" && can_join_cycle(field.type);
    });
    if (const syntax::Expr* size = only_argument("freelist")) {
      const Expr* value = resolve(cx_, *size);
      if (const auto count = constant_integer(cx_, value); count && *count >= 0) {
        type_.freelist_size = static_cast<unsigned>(*count);
      } else if (!is_error(value)) {
        cx_.error(Diag::Constant, size->loc, "the size of a freelist must be a constant integer");
      }
    }
    std::string collection;
    if (const syntax::Expr* kind = only_argument("collection_type")) {
      if (const auto* text = kind->as<syntax::StringLiteral>()) collection = text->text;
    }
    type_.is_sequence = collection == "sequence";
    type_.is_mapping = collection == "mapping";
    for (const syntax::Expr* decorator : cls_.decorators.python) {
      if (library_name(cx_, *decorator) == "total_ordering") {
        type_.total_ordering = true;
      } else if (decorator != dataclass_decorator(cx_, cls_.decorators)) {
        cx_.error(Diag::Declaration, decorator->loc, "an extension type cannot take an arbitrary decorator");
      }
    }
  }

  // Python classes among the bases exist only once the module has run this far.
  void make_ready() {
    type_.is_ready_late = source_.bases.size() > 1 || (type_.base != nullptr && type_.base->is_ready_late);
    if (!type_.is_ready_late) return;
    auto* others = cx_.tree.make<syntax::Tuple>(loc_);
    others->elements.assign(source_.bases.begin() + (source_.bases.empty() ? 0 : 1), source_.bases.end());
    for (const syntax::Expr* base : others->elements) {
      const TypeRef type = as_type(cx_, *base);
      const ExtensionClass* other = extension_class(cx_, type);
      if (other != nullptr && !other->checked->is_imported) {
        cx_.error(Diag::Declaration, base->loc, "only the first base of an extension type can be an extension type");
      }
    }
    Expr* bases = others->elements.empty() ? none(cx_, loc_) : resolve_object(cx_, *others);
    emit_evaluate(cx_, primitive(cx_, "type_ready", {self_type(), bases}, loc_));
    if (type_.is_internal) return;
    Expr* globals = make(cx_, ExprKind::Globals, cx_.types.dict, loc_);
    emit_evaluate(
        cx_, primitive(cx_, "type_publish", {self_type(), globals, str_constant(cx_, type_.python_name, loc_)}, loc_));
  }

  // "getter" for `@property`, "setter" for `@name.setter` and so on, if that is the function's only Python decorator.
  std::string accessor_role(const syntax::FunctionDef& source, const Decorators& decorators) {
    if (decorators.python.size() != 1) return {};
    if (builtin_name(cx_, *decorators.python[0]) == "property") return "getter";
    const auto* attribute = decorators.python[0]->as<syntax::Attribute>();
    const auto* owner = attribute != nullptr ? attribute->value->as<syntax::Name>() : nullptr;
    if (owner == nullptr || !properties_.contains(owner->id)) return {};
    const std::string& role = attribute->attribute.text;
    if (role != "getter" && role != "setter" && role != "deleter") return {};
    if (owner->id != source.name.text) {
      cx_.error(Diag::Declaration, attribute->loc, "the {} of the property '{}' must have the same name", role,
                owner->id);
    }
    return role;
  }

  void survey_old_property(const syntax::PropertyDef& source) {
    static const std::map<std::string, std::string> kRoles{
        {"__get__", "getter"}, {"__set__", "setter"}, {"__del__", "deleter"}};
    Property& property = properties_[source.name.text] = {.loc = source.name.loc};
    property.doc = documentation(cx_, source.body);
    for (const syntax::Stmt* stmt : class_statements(cx_, source.body)) {
      const auto* function = stmt->as<syntax::FunctionDef>();
      if (function != nullptr && kRoles.contains(function->name.text)) {
        property.accessors[kRoles.at(function->name.text)] = function;
      } else if (!stmt->is<syntax::Pass>() && !stmt->is<syntax::ExprStmt>()) {
        cx_.error(Diag::Declaration, stmt->loc, "a property block holds only __get__, __set__ and __del__");
      }
    }
    property_of_[&source] = source.name.text;
  }

  // Gathers the parts of each property, and notes `name = classmethod(name)`, which changes what `self` is.
  void survey() {
    for (const syntax::Stmt* stmt : statements_) {
      if (const auto* old_style = stmt->as<syntax::PropertyDef>()) survey_old_property(*old_style);
      if (const auto* assignment = stmt->as<syntax::Assign>()) {
        if (const auto* name = assignment->targets[0]->as<syntax::Name>()) defined_names_.insert(name->id);
        const auto* call = assignment->value->as<syntax::Call>();
        const auto* wrapped =
            call != nullptr && call->arguments.size() == 1 ? call->arguments[0]->as<syntax::Name>() : nullptr;
        if (wrapped != nullptr) wrapped_by_[wrapped->id] = builtin_name(cx_, *call->function);
      }
      const auto* function = stmt->as<syntax::FunctionDef>();
      if (function == nullptr) continue;
      defined_names_.insert(function->name.text);
      if (cx_.callables.contains(stmt)) continue;
      const std::string role = accessor_role(*function, sort_decorators(cx_, function->decorators));
      if (role.empty()) continue;
      Property& property = properties_[function->name.text];
      if (role == "getter") {
        property.loc = function->name.loc;
        property.doc = documentation(cx_, function->body);
      }
      property.accessors[role] = function;
      property_of_[stmt] = function->name.text;
    }
  }

  void define_statement(const syntax::Stmt& stmt) {
    const auto* expression = stmt.as<syntax::ExprStmt>();
    if (stmt.is<syntax::Pass>() || (expression != nullptr && expression->value->is<syntax::StringLiteral>())) return;
    if (const auto found = property_of_.find(&stmt); found != property_of_.end()) {
      define_property(found->second);
    } else if (const auto* function = stmt.as<syntax::FunctionDef>()) {
      define_function(*function);
    } else {
      can_move_whole_ = false;
      emit_evaluate(cx_, primitive(cx_, "type_modified", {self_type()}, stmt.loc));
      resolve_block(cx_, {&stmt});
      emit_evaluate(cx_, primitive(cx_, "type_modified", {self_type()}, stmt.loc));
    }
  }

  void define_dataclass() {
    can_move_whole_ = false;
    for (const syntax::Stmt* stmt : expand_dataclass(cx_, cls_, defined_names_)) define_statement(*stmt);
  }

  void emit_early_if(bool can_move, Expr* call) {
    can_move_whole_ = can_move_whole_ && can_move;
    Enter enter(cx_);
    if (can_move && !type_.is_ready_late) cx_.body = &cx_.part<Extensions>().early;
    emit_evaluate(cx_, call);
  }

  // doctest looks neither at the descriptors of extension types nor at functions that only slots hold.
  void offer_examples(const std::string& name, const std::optional<std::string>& doc, Loc loc) {
    if (!doc || doc->find(">>>") == std::string::npos || !cx_.directives.on("autotestdict")) return;
    Expr* key = str_constant(cx_, fmt::format("{}.{} (line {})", type_.python_name, name, loc.line), loc);
    Expr* globals = make(cx_, ExprKind::Globals, cx_.types.dict, loc);
    emit_evaluate(cx_, primitive(cx_, "module_add_doctest", {globals, key, str_constant(cx_, *doc, loc)}, loc));
  }

  void define_property(const std::string& name) {
    Property& property = properties_[name];
    if (std::exchange(property.is_emitted, true)) return;
    const Loc loc = property.loc;
    Exprs arguments{self_type(), str_constant(cx_, mangle(cx_, name), loc),
                    property.doc ? str_constant(cx_, *property.doc, loc) : none(cx_, loc)};
    offer_examples(name, property.doc, loc);
    bool can_move = true;
    for (const std::string role : {"getter", "setter", "deleter"}) {
      const syntax::FunctionDef* source = property.accessors[role];
      arguments.push_back(none(cx_, loc));
      if (source == nullptr) continue;
      if (!takes_count(*source, role == "setter" ? 2 : 1)) {
        cx_.error(Diag::Arguments, source->name.loc, "the {} of a property takes {}", role,
                  role == "setter" ? "'self' and the value" : "only 'self'");
      }
      const std::optional<std::string> doc = documentation(cx_, source->body);
      if (doc != property.doc) offer_examples(name + "." + role, doc, source->loc);
      arguments.back() = slot_function(*source, sort_decorators(cx_, source->decorators), as_method());
      can_move = can_move && evaluates_nothing(arguments.back());
    }
    emit_early_if(can_move, primitive(cx_, "type_add_property", arguments, loc));
  }

  // Nothing can read the annotations of a function that only a slot or a descriptor holds.
  Expr* slot_function(const syntax::FunctionDef& source, const Decorators& decorators, MethodOf method) {
    Expr* function = python_function(cx_, source, decorators, method);
    if (function->kind == ExprKind::MakeFunction && source.name.text != "__init__" && source.name.text != "__call__") {
      function->operands[2] = zero(cx_, function->operands[2]->type, source.loc);
    }
    return function;
  }

  void define_function(const syntax::FunctionDef& source) {
    const std::string& name = source.name.text;
    const Loc loc = source.name.loc;
    const Decorators decorators = sort_decorators(cx_, source.decorators);
    const bool is_c_method = source.form != syntax::FunctionDef::Form::Def || cx_.callables.contains(&source);
    if (name == "__new__") {
      cx_.error(Diag::Declaration, loc, "an extension type cannot define __new__").with_hint("use __cinit__");
    } else if (special_parameter_count(name) != 0 && is_c_method) {
      cx_.error(Diag::Declaration, loc, "a special method must be defined with 'def'");
    } else if (is_c_method) {
      define_c_method(source);
    } else if (special_parameter_count(name) != 0) {
      define_special(source, decorators, name);
    } else if (name == "__nonzero__" || name == "__long__") {
      const std::string modern = name == "__long__" ? "__int__" : "__bool__";
      if (!defined_names_.contains(modern)) define_special(source, decorators, modern);
    } else {
      define_method(source, decorators);
    }
  }

  void define_c_method(const syntax::FunctionDef& source) {
    const auto found = cx_.callables.find(&source);
    if (found == cx_.callables.end() || !source.has_body) return;
    Callable& method = *found->second;
    const size_t emitted = cx_.body->size();
    evaluate_defaults(cx_, method);
    if (method.instances.empty()) function_value(cx_, method, source.loc);
    if (cx_.body->size() != emitted) can_move_whole_ = false;
    if (!method.is_overridable) return;
    Expr* function = python_wrapper(cx_, method);
    can_move_whole_ = can_move_whole_ && evaluates_nothing(function);
    if (method.is_static) function = primitive(cx_, "static_method_new", {function}, source.loc);
    assign_name(cx_, mangle(cx_, source.name.text), function, source.name.loc);
  }

  void define_method(const syntax::FunctionDef& source, const Decorators& decorators) {
    const std::string& name = source.name.text;
    for (const ExtensionClass* level = cls_.base; level != nullptr; level = level->base) {
      const auto found = level->methods.find(name);
      if (found != level->methods.end() && !found->second->is_overridable) {
        cx_.error(Diag::Declaration, source.name.loc, "'{}' cannot override a 'cdef' method with a 'def'", name);
      }
      if (found != level->methods.end()) break;
    }
    std::string wrapper = wrapped_by_[name];
    for (const syntax::Expr* decorator : decorators.python) {
      const std::string builtin = builtin_name(cx_, *decorator);
      if (builtin == "classmethod" || builtin == "staticmethod") wrapper = builtin;
    }
    const bool is_implicit = wrapper.empty() && (name == "__class_getitem__" || name == "__init_subclass__");
    MethodOf method = as_method();
    if (wrapper == "staticmethod") method = {};
    if (wrapper == "classmethod" || is_implicit) method.self_type = cx_.types.type_object;
    const bool is_only_wrapped = decorators.python.size() == 1 && builtin_name(cx_, *decorators.python[0]) == wrapper;
    Expr* value = decorated(cx_, decorators.python, [&] {
      Expr* function = python_function(cx_, source, decorators, method);
      can_move_whole_ = can_move_whole_ && evaluates_nothing(function) &&
                        (decorators.python.empty() || (is_only_wrapped && !wrapper.empty()));
      return function;
    });
    if (is_implicit) value = primitive(cx_, "class_method_new", {value}, source.loc);
    assign_name(cx_, mangle(cx_, name), value, source.name.loc);
  }

  int special_index(const std::string& name) {
    const auto& fixed = checked::kFixedSpecials;
    const auto position = static_cast<size_t>(std::find(std::begin(fixed), std::end(fixed), name) - std::begin(fixed));
    const size_t index = position < std::size(fixed) ? position : std::size(fixed) + other_specials_++;
    return type_.specials.try_emplace(name, static_cast<int>(index)).first->second;
  }

  void define_special(const syntax::FunctionDef& source, const Decorators& decorators, const std::string& name) {
    const Loc loc = source.name.loc;
    const int count = special_parameter_count(name);
    if (count != kAnyCount && !takes_count(source, count)) {
      cx_.error(Diag::Arguments, loc, "the special method '{}' must take {} argument{}", name, count,
                count == 1 ? "" : "s");
      return;
    }
    if (!decorators.python.empty()) {
      cx_.error(Diag::Declaration, decorators.python[0]->loc,
                "a special method of an extension type cannot be decorated");
      return;
    }
    if (name == "__getbuffer__" || name == "__releasebuffer__") {
      (name == "__getbuffer__" ? type_.get_buffer : type_.release_buffer) = define_buffer_slot(cx_, cls_, source);
      return;
    }

    if (type_.is_sequence && name.ends_with("item__") && source.signature.parameters.size() > 1 &&
        declared_parameter(cx_, source.signature.parameters[1], decorators, nullptr).type->is_integral()) {
      type_.indexed_by_position.insert(name);
    }
    if (define_c_slot(cx_, cls_, source, name)) {
      const std::optional<std::string> doc = documentation(cx_, source.body);
      if (!doc) return;
      emit_evaluate(cx_, primitive(cx_, "type_document_slot",
                                   {self_type(), str_constant(cx_, name, loc), str_constant(cx_, *doc, loc)}, loc));
      return;
    }
    const bool has_self = !type_.has_c_api_operators || !is_forward_operator(name);
    const bool is_wrapper = cls_.initialiser != nullptr && cls_.initialiser->source == &source;
    Expr* function = is_wrapper ? python_wrapper(cx_, *cls_.initialiser)
                                : slot_function(source, decorators, has_self ? as_method() : MethodOf{});
    const bool is_hidden = name == "__cinit__" || name == "__dealloc__" || name == "__richcmp__";
    if (is_hidden) offer_examples(name, documentation(cx_, source.body), loc);
    // Python's wrapper of a slot lets a Python subclass inherit the slot itself. But it has no signature to show, and
    // that of an operator would try the reflected method too.
    const bool is_operator =
        is_forward_operator(name) || (name.starts_with("__r") && is_forward_operator("__" + name.substr(3)));
    const bool replaces_wrapper =
        name == "__init__" || name == "__call__" || (is_operator && has_self && takes_count(source, 2));
    emit_early_if(
        evaluates_nothing(function),
        primitive(cx_, "type_install",
                  {self_type(), integer(cx_, cx_.types.int_, special_index(name), loc), function,
                   is_hidden ? none(cx_, loc) : str_constant(cx_, name, loc), boolean(cx_, replaces_wrapper, loc)},
                  loc));
  }

  void check_comparisons() {
    bool has_ordering = false;
    bool has_any = false;
    for (const checked::ExtensionType* level = &type_; level != nullptr; level = level->base) {
      for (const std::string name : {"__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__"}) {
        if (level->special(name) < 0) continue;
        has_any = has_any || level == &type_;
        has_ordering = has_ordering || (name != "__eq__" && name != "__ne__");
      }
    }
    if (has_any && type_.special("__richcmp__") >= 0) {
      cx_.error(Diag::Declaration, loc_, "'{}' cannot define both __richcmp__ and separate comparisons",
                cls_.type->name);
    }
    if (type_.total_ordering && !has_ordering) {
      cx_.warning(Diag::Declaration, loc_,
                  "total_ordering has no effect without one of __lt__, __le__, __gt__, __ge__");
      type_.total_ordering = false;
    }
  }

  Context& cx_;
  ExtensionClass& cls_;
  checked::ExtensionType& type_;
  const ClassSyntax& source_;
  Loc loc_;
  syntax::Block statements_;
  std::set<std::string> defined_names_;
  std::map<std::string, Property> properties_;
  std::map<const syntax::Stmt*, std::string> property_of_;
  std::map<std::string, std::string> wrapped_by_;
  size_t other_specials_ = 0;
  bool can_move_whole_ = true;
};

}  // namespace

void define_extension(Context& cx, const syntax::Stmt& definition) {
  const ClassSyntax source = class_syntax(definition);
  ExtensionClass* cls = extension_class(cx, definition);
  if (cls == nullptr || !cls->has_layout || cls->checked->is_imported) return;
  if (source.c_class != nullptr && !source.c_class->has_body) return;
  if (std::exchange(cls->is_defined, true)) {
    cx.error(Diag::Redeclared, source.name.loc, "'{}' is already defined", source.name.text);
    return;
  }
  cls->checked->loc = source.name.loc;
  ClassBody(cx, *cls, source).define();
}

void finish_extensions(Context& cx) {
  Extensions& extensions = cx.part<Extensions>();
  for (ExtensionClass* cls : extensions.in_order) {
    // A class that the .pxd declares in full needs no definition.
    if (!cls->checked->is_imported && !cls->is_defined && cls->has_layout) {
      const Loc loc = cls->checked->loc;
      define_extension(cx, *synthesise(cx, fmt::format("cdef class {}: pass\n", cls->type->name), loc)[0]);
    }
    if (cls->checked->is_imported) {
      if (cls->has_layout) continue;
      // It was only declared forward, so nothing is known of its size.
      cls->type->cls->layout = cx.types.object->cls->layout;
      cls->checked->size_check = checked::ExtensionType::SizeCheck::Ignore;
      cx.module.extension_types.push_back(cls->checked);
    } else if (cls->is_defined) {
      fill_vtable(cx, *cls);
    } else {
      cx.error(Diag::Declaration, cls->checked->loc, "the extension type '{}' is declared but not defined",
               cls->type->name);
    }
  }
  Body& body = cx.module.body->body;
  body.insert(body.begin(), extensions.early.begin(), extensions.early.end());
}

}  // namespace pyxc::sema
