// Extension types that are dataclasses. The standard library cannot add methods to them or reach their C fields, so
// the methods are written here as source, and compiled with the rest of the class.
#include <algorithm>

#include "sema/extension_class.h"
#include "sema/modules.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

using DataOptions = std::map<std::string, bool>;

struct DataField {
  const ExtensionField* source = nullptr;
  std::string pseudo_kind;
  bool has_default = false;
  bool has_factory = false;
  DataOptions options;
};

// The `field(...)` call that is a field's value, or null.
const syntax::Call* field_call(Context& cx, const ExtensionField& field) {
  const auto* call = field.default_value != nullptr ? field.default_value->as<syntax::Call>() : nullptr;
  return call != nullptr && library_name(cx, *call) == "field" ? call : nullptr;
}

void read_option(Context& cx, const syntax::Keyword& keyword, DataOptions& options) {
  const auto* value = keyword.value->as<syntax::Constant>();
  if (value == nullptr) {
    cx.error(Diag::Constant, keyword.value->loc, "the option '{}' must be True or False", keyword.name.text);
  } else if (value->value != syntax::Constant::Value::None) {
    options[keyword.name.text] = value->value == syntax::Constant::Value::True;
  }
}

DataOptions dataclass_options(Context& cx, const ExtensionClass& cls) {
  DataOptions options{{"init", true},         {"repr", true},    {"eq", true},       {"order", false},
                      {"unsafe_hash", false}, {"frozen", false}, {"kw_only", false}, {"match_args", true}};
  const auto* call = dataclass_decorator(cx, cls.decorators)->as<syntax::Call>();
  if (call == nullptr) return options;
  if (!call->arguments.empty()) cx.error(Diag::Arguments, call->loc, "dataclass() takes only keyword arguments");
  for (const syntax::Keyword& keyword : call->keywords) {
    if (options.contains(keyword.name.text)) {
      read_option(cx, keyword, options);
    } else {
      cx.error(Diag::Arguments, keyword.value->loc, "dataclass() has no option '{}' for extension types",
               keyword.name.text);
    }
  }
  return options;
}

DataField describe_field(Context& cx, const ExtensionField& field, bool keyword_only) {
  DataField described{.source = &field,
                      .pseudo_kind = field.annotation != nullptr ? pseudo_field_kind(cx, *field.annotation) : "",
                      .options = {{"init", true}, {"repr", true}, {"compare", true}, {"kw_only", keyword_only}}};
  const syntax::Call* call = field_call(cx, field);
  described.has_default = field.default_value != nullptr && call == nullptr;
  for (size_t index = 0; call != nullptr && index < call->keywords.size(); ++index) {
    const syntax::Keyword& keyword = call->keywords[index];
    const std::string& name = keyword.name.text;
    if (name == "default") described.has_default = true;
    if (name == "default_factory") described.has_factory = true;
    if (described.options.contains(name) || name == "hash") read_option(cx, keyword, described.options);
  }
  described.options.try_emplace("hash", described.options["compare"]);
  return described;
}

// Those of the bases come first, and keep their places if a subclass declares them again.
std::vector<DataField> data_fields(Context& cx, const ExtensionClass& cls) {
  std::vector<DataField> fields = cls.base != nullptr ? data_fields(cx, *cls.base) : std::vector<DataField>{};
  if (!cls.is_dataclass) return fields;
  bool keyword_only = dataclass_options(cx, cls)["kw_only"];
  for (const ExtensionField& field : cls.fields) {
    const DataField described = describe_field(cx, field, keyword_only);
    if (described.pseudo_kind == "KW_ONLY") keyword_only = true;
    if (field.name == "__weakref__" || field.name == "__dict__") continue;
    if (!described.pseudo_kind.empty() && described.pseudo_kind != "InitVar") continue;
    const auto earlier = std::find_if(fields.begin(), fields.end(),
                                      [&](const DataField& each) { return each.source->name == field.name; });
    *(earlier == fields.end() ? &fields.emplace_back() : &*earlier) = described;
  }
  return fields;
}

const syntax::Expr* generated_expression(Context& cx, const std::string& text, Loc loc) {
  return synthesise(cx, text + "\n", loc)[0]->get<syntax::ExprStmt>().value;
}

void add_item(Context& cx, syntax::Dict& dict, const std::string& key, const syntax::Expr* value) {
  dict.items.push_back({generated_expression(cx, "u'" + key + "'", dict.loc), value});
}

const syntax::Expr* described_type(Context& cx, const ExtensionField& field) {
  const std::string pseudo = field.annotation != nullptr ? pseudo_field_kind(cx, *field.annotation) : "";
  const TypeRef type = field.type;
  std::string text = "u'" + type->name + "'";
  if (!pseudo.empty()) {
    text = fmt::format("__import__('{}').{}", pseudo == "ClassVar" ? "typing" : "dataclasses", pseudo);
  } else if (type->is_object()) {
    if (type->cls->form != types::Class::Form::Extension) text = type->cls->name;
  } else if (type->is_numeric()) {
    text = type->is(Kind::Bool) ? "bool" : type->is_integral() ? "int" : type->is(Kind::Float) ? "float" : "complex";
  }
  return generated_expression(cx, text, field.loc);
}

// Keeps `__dataclass_fields__` in a variable of the module, where the methods find the defaults. Gives its name.
std::string emit_description(Context& cx, const ExtensionClass& cls, const DataOptions& options) {
  const Loc loc = cls.checked->loc;
  auto* annotations = cx.tree.make<syntax::Dict>(loc);
  auto* defaults = cx.tree.make<syntax::Dict>(loc);
  auto* keywords = cx.tree.make<syntax::Dict>(loc);
  for (const ExtensionField& field : cls.fields) {
    if (field.name == "__weakref__" || field.name == "__dict__") continue;
    add_item(cx, *annotations, field.name, described_type(cx, field));
    const bool is_class_variable = !field.is_stored && pseudo_field_kind(cx, *field.annotation) == "ClassVar";
    if (const syntax::Call* call = field_call(cx, field)) {
      auto* real = cx.tree.make<syntax::Call>(call->loc);
      *real = *call;
      real->function = generated_expression(cx, "__import__('dataclasses').field", call->loc);
      add_item(cx, *defaults, field.name, real);
    } else if (field.default_value != nullptr && !is_class_variable) {
      add_item(cx, *defaults, field.name, field.default_value);
    }
  }
  for (const auto& [name, value] : options) {
    add_item(cx, *keywords, name, generated_expression(cx, value ? "True" : "False", loc));
  }
  Expr* fields = primitive(cx, "dataclass_describe",
                           {type_object(cx, cls.type, loc), resolve_object(cx, *annotations),
                            resolve_object(cx, *defaults), resolve_object(cx, *keywords)},
                           loc);
  const std::string name = fmt::format("__fields_of_{}__", cls.checked->python_name);
  auto* kept = cx.module.own(Variable{.name = name,
                                      .cname = cx.unique_cname("pyxc_fields_", cls.checked->python_name),
                                      .type = cx.types.object,
                                      .storage = Variable::Storage::Static,
                                      .loc = loc});
  cx.module.statics.push_back(kept);
  declare(cx, cx.scope->module(),
          {.form = Entity::Form::Variable, .name = name, .loc = loc, .type = kept->type, .variable = kept});
  emit_assign(cx, variable(cx, kept, loc), fields);
  return name;
}

std::string init_source(Context& cx, const std::vector<DataField>& fields, const std::string& table,
                        bool has_post_init) {
  const bool has_self =
      std::any_of(fields.begin(), fields.end(), [](auto& each) { return each.source->name == "self"; });
  const std::string self = has_self ? "__dataclass_self__" : "self";
  std::string positional;
  std::string keyword_only;
  std::string body;
  std::string passed;
  bool follows_default = false;
  for (const DataField& field : fields) {
    const std::string& name = field.source->name;
    const std::string entry = fmt::format("{}['{}']", table, name);
    const bool is_optional = field.has_default || field.has_factory;
    std::string value = entry + (field.has_factory ? ".default_factory()" : ".default");
    if (field.options.at("init")) {
      const bool by_keyword = field.options.at("kw_only");
      if (!by_keyword && follows_default && !is_optional) {
        cx.error(Diag::Declaration, field.source->loc, "non-default argument '{}' follows default argument", name);
        return {};
      }
      follows_default = follows_default || (!by_keyword && is_optional);
      // With a factory, the default is the library's marker for a missing one.
      (by_keyword ? keyword_only : positional) += ", " + name + (is_optional ? "=" + entry + ".default" : "");
      value = field.has_factory ? fmt::format("{} if {} is {}.default else {}", value, name, entry, name) : name;
    } else if (!is_optional) {
      continue;
    }
    if (field.pseudo_kind == "InitVar") {
      passed += value + ", ";
    } else {
      body += fmt::format("    {}.{} = {}\n", self, name, value);
    }
  }
  if (has_post_init) body += fmt::format("    {}.__post_init__({})\n", self, passed);
  return fmt::format("def __init__({}{}{}{}):\n{}    pass\n", self, positional, keyword_only.empty() ? "" : ", *",
                     keyword_only, body);
}

std::string tuple_source(const std::vector<DataField>& fields, const char* option, const std::string& owner) {
  std::string items;
  for (const DataField& field : fields) {
    if (field.pseudo_kind.empty() && field.options.at(option)) {
      items += fmt::format("<object>{}.{}, ", owner, field.source->name);
    }
  }
  return "(" + items + ")";
}

std::string repr_source(const std::vector<DataField>& fields) {
  std::string items;
  for (const DataField& field : fields) {
    if (!field.pseudo_kind.empty() || !field.options.at("repr")) continue;
    items += fmt::format("{0}{1}={{<object>self.{1}!r}}", items.empty() ? "" : ", ", field.source->name);
  }
  return fmt::format(
      "def __repr__(self):\n"
      "    if __repr_enter__(self):\n"
      "        return u'...'\n"
      "    try:\n"
      "        return f'{{type(self).__qualname__}}({})'\n"
      "    finally:\n"
      "        __repr_leave__(self)\n",
      items);
}

std::string comparison_source(const ExtensionClass& cls, const std::vector<DataField>& fields, const char* name,
                              const char* spelling) {
  return fmt::format(
      "def __{}__(self, other):\n"
      "    if type(other) is not type(self):\n"
      "        return NotImplemented\n"
      "    return <object>{} {} <object>{}\n",
      name, tuple_source(fields, "compare", "self"), spelling,
      tuple_source(fields, "compare", "(<" + cls.type->name + ">other)"));
}

// Lets the generated `__repr__` notice that it is showing itself.
void declare_repr_guard(Context& cx, Loc loc) {
  if (cx.scope->module().find("__repr_enter__") != nullptr) return;
  Enter enter(cx, &cx.scope->module());
  const char* const source =
      "cdef extern from *:\n"
      "    int __repr_enter__ \"Py_ReprEnter\"(object) except -1\n"
      "    void __repr_leave__ \"Py_ReprLeave\"(object)\n";
  const bool had_extern_blocks = cx.module.has_extern_blocks;
  declare_module(cx, synthesise(cx, source, loc));
  cx.module.has_extern_blocks = had_extern_blocks;
}

}  // namespace

std::string library_name(Context& cx, const syntax::Expr& expr) {
  const auto* text = expr.as<syntax::StringLiteral>();
  std::string name = text != nullptr ? text->text : syntax::unparse(expr);
  name = name.substr(0, name.find_first_of("[("));
  const Entity* imported = cx.scope->module().find(name);
  if (imported != nullptr && !imported->text.empty()) name = imported->text;
  return name.substr(name.rfind('.') + 1);
}

const syntax::Expr* dataclass_decorator(Context& cx, const Decorators& decorators) {
  if (const syntax::Expr* mark = decorators.mark("dataclasses.dataclass")) return mark;
  const auto found = std::find_if(decorators.python.begin(), decorators.python.end(),
                                  [&](const syntax::Expr* each) { return library_name(cx, *each) == "dataclass"; });
  return found == decorators.python.end() ? nullptr : *found;
}

std::string pseudo_field_kind(Context& cx, const syntax::Expr& annotation) {
  const std::string name = library_name(cx, annotation);
  return name == "InitVar" || name == "ClassVar" || name == "KW_ONLY" ? name : "";
}

syntax::Block expand_dataclass(Context& cx, ExtensionClass& cls, const std::set<std::string>& defined_names) {
  const Loc loc = cls.checked->loc;
  DataOptions options = dataclass_options(cx, cls);
  const std::vector<DataField> fields = data_fields(cx, cls);
  const std::string table = emit_description(cx, cls, options);
  const auto lacks = [&](const std::string& name) { return !defined_names.contains(name); };
  bool has_post_init = false;
  for (const ExtensionClass* level = &cls; level != nullptr; level = level->base) {
    has_post_init = has_post_init || level->scope->find("__post_init__") != nullptr;
  }

  std::string source;
  if (options["init"] && lacks("__init__")) source += init_source(cx, fields, table, has_post_init);
  if (options["repr"] && lacks("__repr__")) {
    declare_repr_guard(cx, loc);
    source += repr_source(fields);
  }
  if (options["eq"] && lacks("__eq__") && lacks("__richcmp__")) source += comparison_source(cls, fields, "eq", "==");
  if (options["order"]) {
    for (const auto& [name, spelling] : {std::pair{"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}}) {
      if (lacks(fmt::format("__{}__", name))) {
        source += comparison_source(cls, fields, name, spelling);
      } else {
        cx.error(Diag::Declaration, loc, "a dataclass with order=True cannot define __{}__", name);
      }
    }
  }
  if (options["unsafe_hash"] && !lacks("__hash__")) {
    cx.error(Diag::Declaration, loc, "a dataclass with unsafe_hash=True cannot define __hash__");
  } else if (lacks("__hash__") && (options["unsafe_hash"] || (options["eq"] && options["frozen"]))) {
    source += fmt::format("def __hash__(self):\n    return hash(<object>{})\n", tuple_source(fields, "hash", "self"));
  }
  return source.empty() ? syntax::Block{} : synthesise(cx, source, loc);
}

}  // namespace pyxc::sema
