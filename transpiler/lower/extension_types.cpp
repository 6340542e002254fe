// Extension types as static data: the tables of pyxc/extension.h, and the code at the start of the module that makes
// the types ready and exchanges C symbols with other modules.
#include <fmt/core.h>

#include <algorithm>

#include "lower/extension_slots.h"
#include "lower/hooks.h"

namespace pyxc::lower {
namespace {

using checked::ExtensionType;
using ir::Initialiser;

Initialiser scalar_item(Operand operand) { return {.scalar = std::move(operand)}; }

std::string offset_of(TypeRef layout, const std::string& field) {
  return fmt::format("offsetof({}, {})", layout->cname, field);
}

class TypeTables {
 public:
  TypeTables(ModuleContext& module, const ExtensionType& type)
      : module_(module), types_(module.types), type_(type), layout_(type.type->cls->layout) {}

  void add_all() {
    module_.ir.globals.push_back({.cname = type_.cname, .type = types_.opaque("pyxc_type")});
    if (type_.vtable_size != 0) {
      const TypeRef array = types_.array(types_.void_pointer, static_cast<int64_t>(type_.vtable_size));
      module_.ir.globals.push_back({.cname = type_.vtable_cname, .type = array});
    }
    const size_t inherited = type_.base != nullptr ? type_.base->vtable_size : 0;
    unsigned fixed_specials = 0;
    size_t special_count = std::size(checked::kFixedSpecials);
    for (const auto& [name, index] : type_.specials) {
      if (static_cast<size_t>(index) < std::size(checked::kFixedSpecials)) fixed_specials |= 1U << index;
      special_count = std::max(special_count, static_cast<size_t>(index) + 1);
    }
    Initialiser spec;
    spec.items = {
        text(module_.checked.name + "." + type_.python_name),
        text(type_.doc),
        slot_table(),
        field_table(),
        object_table(),
        constructor(),
        destructor(),
        type_.vtable_size != 0 ? address(type_.vtable_cname) : null(),
        method_table(),
        expression(fmt::format("{} * sizeof(void *)", inherited)),
        expression(type_.vtable_size != 0 ? offset_of(type_.vtable_holder, checked::kVtableField) : "0"),
        expression(fmt::format("sizeof({})", layout_->cname)),
        special_offset("__dict__"),
        special_offset("__weakref__"),
        expression(flags()),
        expression(free_list_size()),
        expression(std::to_string(fixed_specials)),
        expression(std::to_string(special_count)),
    };
    const TypeRef spec_type = types_.qualified(types_.opaque("pyxc_type_spec"), true);
    module_.ir.globals.push_back({.cname = type_.cname + "_spec", .type = spec_type, .initialiser = std::move(spec)});
  }

 private:
  Initialiser expression(std::string source) const { return scalar_item(ir::symbol(types_.size, std::move(source))); }
  Initialiser null() const { return scalar_item(ir::symbol(types_.void_pointer, "NULL")); }
  Initialiser address(const std::string& cname) const { return scalar_item(untyped_address(module_, cname)); }
  Initialiser text(const std::optional<std::string>& value) const {
    return value ? scalar_item(ir::string(types_.c_string, *value)) : null();
  }

  std::string free_list_size() const {
    if (type_.freelist_size != 0 || !module_.checked.directives.on("optimize.free_lists")) {
      return std::to_string(type_.freelist_size);
    }
    return fmt::format("PYXC_FREE_LIST_BYTES / sizeof({})", layout_->cname);
  }

  // Adds a constant array that ends with `last`, and gives its name.
  Initialiser table(const char* suffix, TypeRef element, std::vector<Initialiser> rows, Initialiser last) {
    rows.push_back(std::move(last));
    const TypeRef array = types_.array(types_.qualified(element, true), static_cast<int64_t>(rows.size()));
    const std::string cname = type_.cname + suffix;
    module_.ir.globals.push_back({.cname = cname, .type = array, .initialiser = Initialiser{.items = std::move(rows)}});
    return scalar_item(ir::symbol(types_.pointer(array->element), cname));
  }

  Initialiser entry_table(const char* suffix, std::vector<Initialiser> rows) {
    if (rows.empty()) return null();
    return table(suffix, types_.opaque("pyxc_entry"), std::move(rows), {.items = {expression("0"), null()}});
  }

  Initialiser slot_table() {
    std::vector<Initialiser> rows;
    for (const TypeSlot& slot : add_slot_functions(module_, type_)) {
      rows.push_back({.items = {expression("PYXC_SLOT(" + slot.member + ")"), address(slot.function)}});
    }
    return entry_table("_slots", std::move(rows));
  }

  Initialiser method_table() {
    std::vector<Initialiser> rows;
    for (const auto& [index, function] : type_.vtable_entries) {
      rows.push_back({.items = {expression(fmt::format("{} * sizeof(void *)", index)), address(function->cname)}});
    }
    return entry_table("_methods", std::move(rows));
  }

  Initialiser field_table() {
    std::vector<Initialiser> rows;
    for (const checked::ExposedField& field : type_.exposed) {
      std::string flags = "0";
      if (field.is_readable) flags += " | PYXC_FIELD_READABLE";
      if (field.is_writable) flags += " | PYXC_FIELD_WRITABLE";
      if (field.is_pickled) flags += " | PYXC_FIELD_PICKLED";
      if (field.type->is_object()) flags += " | PYXC_FIELD_OBJECT";
      rows.push_back(
          {.items = {text(field.name), address(field.getter != nullptr ? field.getter->cname : "pyxc_field_get_object"),
                     address(field.setter != nullptr ? field.setter->cname : "pyxc_field_set_object"), text(field.doc),
                     expression(offset_of(field.layout, field.cname)), expression(flags)}});
    }
    if (rows.empty()) return null();
    return table("_fields", types_.opaque("pyxc_field"), std::move(rows),
                 {.items = {null(), null(), null(), null(), expression("0"), expression("0")}});
  }

  Initialiser object_table() {
    std::vector<Initialiser> rows;
    for (const types::Field& field : layout_->record->fields) {
      if (!field.type->is_object() || field.name == "__weakref__") continue;
      rows.push_back(expression(offset_of(layout_, field.cname)));
    }
    return table("_objects", types_.uint, std::move(rows), expression("0"));
  }

  // A function of a pointer to the instance, which `each` gives its statements for one field; null if no field is
  // `chosen`.
  using FieldAction = std::function<void(ir::Builder&, Place)>;
  Initialiser field_function(const char* suffix, TypeRef result, bool (*chosen)(TypeRef), const FieldAction& each) {
    const std::vector<types::Field>& fields = layout_->record->fields;
    const auto is_chosen = [chosen](const types::Field& field) {
      return field.name != checked::kBaseField && chosen(field.type);
    };
    if (std::none_of(fields.begin(), fields.end(), is_chosen)) return null();
    const TypeRef type = types_.function({.result = result, .parameters = {{"self", types_.pointer(layout_)}}});
    ir::Function& function = module_.add_function(type_.cname + suffix, type, type_.loc);
    ir::Builder builder(types_, function);
    const Place instance = ir::deref(builder.slot(function.parameters[0]));
    for (const types::Field& field : fields) {
      if (is_chosen(field)) each(builder, ir::field(instance, field.cname, field.type));
    }
    if (result == types_.void_) {
      builder.return_();
    } else {
      builder.return_(ir::integer(result, 0));
    }
    return address(function.cname);
  }

  Initialiser constructor() {
    return field_function(
        "_construct", types_.int_, types::holds_cpp_object, [this](ir::Builder& builder, Place field) {
          const Operand status = builder.call_c("PYXC_CONSTRUCT", types_.int_, {builder.address(std::move(field))});
          builder.if_(builder.binary(types::Binary::Less, status, ir::integer(types_.int_, 0)),
                      [&] { builder.return_(status); });
        });
  }

  Initialiser destructor() {
    const auto needs_it = [](TypeRef type) { return type->is_view() || types::holds_cpp_object(type); };
    return field_function("_destroy", types_.void_, needs_it, [this](ir::Builder& builder, Place field) {
      if (field.type()->is_view()) return builder.clear(std::move(field));
      builder.call_c("PYXC_DESTROY", types_.void_, {builder.address(std::move(field))});
    });
  }

  Initialiser special_offset(const char* name) const {
    const types::Field* field = layout_->record->field(name);
    return expression(field != nullptr ? offset_of(layout_, field->cname) : "0");
  }

  std::string flags() const {
    const std::pair<bool, const char*> rows[] = {
        {type_.type->cls->is_final, "FINAL"},
        {type_.is_collected, "COLLECTED"},

        {type_.no_gc_clear, "NO_CLEAR"},
        {type_.is_sequence, "SEQUENCE"},
        {type_.is_mapping, "MAPPING"},
        {type_.total_ordering, "TOTAL_ORDERING"},
        {type_.cinit_ignores_arguments, "CINIT_IGNORES_ARGUMENTS"},
    };
    std::string all = "0";
    for (const auto& [is_set, name] : rows) {
      if (is_set) all += std::string(" | PYXC_TYPE_") + name;
    }
    return all;
  }

  ModuleContext& module_;
  types::Context& types_;
  const ExtensionType& type_;
  TypeRef layout_;
};

void import_type(FunctionContext& cx, const ExtensionType& type, std::set<const ExtensionType*>& imported) {
  if (!type.is_imported || !imported.insert(&type).second) return;
  const types::Class& cls = *type.type->cls;
  cx.loc = type.loc;
  cx.primitive("import_type", {untyped_address(cx.module, "&" + type.cname), ir::string(cx.types.c_string, cls.module),
                               ir::string(cx.types.c_string, type.python_name), ir::size_of(cx.types.size, cls.layout),
                               ir::integer(cx.types.int_, static_cast<int>(type.size_check))});
  if (type.vtable_size == 0) return;
  cx.primitive("import_vtable",
               {untyped_address(cx.module, "&" + type.vtable_cname), untyped_address(cx.module, type.cname)});
}

void prepare_type(FunctionContext& cx, const ExtensionType& type) {
  const types::Class& cls = *type.type->cls;
  const bool has_parent = type.base != nullptr && !type.base->is_imported;
  const Operand object = ir::symbol(cx.types.object, "((PyObject *)&" + type.cname + ")");
  cx.loc = type.loc;
  cx.primitive("type_declare",
               {untyped_address(cx.module, "&" + type.cname), untyped_address(cx.module, "&" + type.cname + "_spec"),
                untyped_address(cx.module, cls.base != nullptr ? cls.base->type_object : "NULL"),
                ir::integer(cx.types.bint, has_parent ? 1 : 0)});
  if (type.is_ready_late) return;
  cx.primitive("type_ready", {object, cx.module.none()});
  if (!type.is_internal)
    cx.primitive("type_publish", {object, cx.module.globals(), cx.module.string(type.python_name)});
}

}  // namespace

void declare_extensions(ModuleContext& module) {
  types::Context& types = module.types;
  for (const ExtensionType* type : module.checked.extension_types) {
    if (!type->is_imported) {
      TypeTables(module, *type).add_all();
      continue;
    }
    module.ir.globals.push_back({.cname = type->cname, .type = types.pointer(types.opaque("PyTypeObject"))});
    if (type->vtable_size != 0) {
      module.ir.globals.push_back({.cname = type->vtable_cname, .type = types.pointer(types.void_pointer)});
    }
  }
  for (const checked::SharedSymbol& shared : module.checked.imports) {
    module.ir.globals.push_back({.cname = shared.cname, .type = types.pointer(shared.type)});
  }
}

// What this module provides comes first, so that a module that it imports may import it in turn.
void lower_extension_setup(FunctionContext& cx) {
  const checked::Module& module = cx.module.checked;
  const Loc start = cx.loc;
  for (const checked::SharedSymbol& shared : module.exports) {
    cx.primitive("export_symbol", {cx.module.globals(), ir::string(cx.types.c_string, shared.name),
                                   untyped_address(cx.module, "&" + shared.cname),
                                   ir::string(cx.types.c_string, shared_signature(shared))});
  }
  std::set<const ExtensionType*> imported;
  for (const ExtensionType* type : module.extension_types) {
    if (type->is_imported) continue;
    if (type->base != nullptr) import_type(cx, *type->base, imported);
    prepare_type(cx, *type);
  }
  for (const ExtensionType* type : module.extension_types) import_type(cx, *type, imported);
  cx.loc = start;
  for (const checked::SharedSymbol& shared : module.imports) {
    cx.primitive("import_symbol",
                 {untyped_address(cx.module, "&" + shared.cname), ir::string(cx.types.c_string, shared.module),
                  ir::string(cx.types.c_string, shared.name), ir::string(cx.types.c_string, shared_signature(shared)),
                  ir::integer(cx.types.bint, shared.type->is(types::Kind::Function) ? 1 : 0)});
  }
}

}  // namespace pyxc::lower
