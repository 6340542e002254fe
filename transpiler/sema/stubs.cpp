// Reads the declarations of the runtime's functions from stubs/runtime and stubs/builtins.
#include "sema/definitions.h"
#include "sema/modules.h"

namespace pyxc::sema {
namespace {

const std::map<std::string_view, types::DeviceRole> kDeviceRoles = {{"launches", types::DeviceRole::Launch},
                                                                    {"raises", types::DeviceRole::Raise},
                                                                    {"barrier", types::DeviceRole::Barrier},
                                                                    {"shared_block", types::DeviceRole::SharedBlock}};

void declare_primitive(Context& cx, const syntax::FunctionDef& source) {
  const std::string& name = source.name.text;
  types::Signature signature =
      *resolve_signature(cx, source.signature, {.function = &source, .is_extern = true})->signature;
  const auto [entry, is_new] = cx.module.primitives.try_emplace(name);
  if (!is_new) cx.error(Diag::Redeclared, source.name.loc, "another stub declares '{}'", name);
  checked::Primitive& declared = entry->second;
  declared.cname = source.c_name.value_or(name);
  const std::map<std::string_view, bool*> flags = {{"status", &declared.is_status},
                                                   {"weak", &declared.is_weak},
                                                   {"non_negative", &declared.is_non_negative},
                                                   {"borrowed", &signature.borrowed_result},
                                                   {"nullable", &signature.nullable_result},
                                                   {"pure", &signature.pure},
                                                   {"packed", &signature.packed}};
  for (const syntax::Expr* decorator : source.decorators) {
    const auto* call = decorator->as<syntax::Call>();
    const auto* head = (call != nullptr ? call->function : decorator)->as<syntax::Name>();
    const std::string word = head != nullptr ? head->id : "";
    if (call == nullptr && flags.contains(word)) {
      *flags.at(word) = true;
      continue;
    }
    if (word == "vector_form" && !signature.vector_form.empty()) continue;
    if (call == nullptr && kDeviceRoles.contains(word)) {
      signature.device_role = kDeviceRoles.at(word);
      continue;
    }
    if (call == nullptr || (word != "steals" && word != "operator" && word != "builtin" && word != "method")) {
      cx.error(Diag::Directive, decorator->loc, "a stub takes no such decorator");
      continue;
    }
    for (const syntax::Expr* argument : call->arguments) {
      const std::string& text = argument->get<syntax::StringLiteral>().text;
      if (word != "steals") cx.overloads[word + " " + text].push_back({name, &declared});
      if (word == "steals" && text == "...") signature.steals_packed = true;
      for (types::Parameter& each : signature.parameters)
        each.steals = each.steals || (word == "steals" && each.name == text);
    }
  }
  if (signature.nullable_result && signature.failure == types::Failure::Value)
    signature.failure = types::Failure::ValueOrCheck;
  if (signature.result->is_managed_record() && signature.failure == types::Failure::Check)
    signature.failure = types::Failure::Value;
  declared.type = cx.types.function(std::move(signature));
}

// A struct that starts with an `owner` is a handle; see ir/handles.h.
void declare_stub_type(Context& cx, const syntax::Stmt& source) {
  const size_t known = cx.types.definitions().size();
  declare_statement(cx, source);
  if (cx.types.definitions().size() == known) return;
  types::Record* record = cx.types.definitions().back()->record;
  if (record != nullptr && !record->fields.empty() && record->fields[0].name == "owner") record->is_managed = true;
}

}  // namespace

void load_primitives(Context& cx) { load_primitives(cx, cx.loader.primitive_stubs()); }

void load_primitives(Context& cx, const std::vector<FileId>& files) {
  const Enter inside(cx, cx.module.own(Scope{.qualified_name = "pyxc", .is_stub = true}));
  cx.directives = {};
  declare(cx, *cx.scope, {.form = Entity::Form::Type, .name = "PyObject", .type = cx.types.raw_object->element});
  declare(cx, *cx.scope, {.form = Entity::Form::Type, .name = "ctype", .type = cx.types.ctype});
  for (const FileId file : files) {
    for (const syntax::Stmt* stmt : parse_file(cx, file, true, true).body) {
      cx.extern_block = stmt->as<syntax::ExternBlock>();
      if (cx.extern_block == nullptr) continue;
      for (const syntax::Stmt* each : cx.extern_block->body) {
        if (const auto* function = each->as<syntax::FunctionDef>()) {
          declare_primitive(cx, *function);
        } else {
          declare_stub_type(cx, *each);
        }
      }
    }
  }
}

}  // namespace pyxc::sema
