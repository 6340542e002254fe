// Notes the declarations that are `public` or `api`, for the C headers that the driver writes.
#include <algorithm>

#include "sema/header_imports.h"
#include "sema/header_reader.h"

namespace pyxc::sema {
namespace {

template <typename Declared>
void note_declared(Context& cx, const syntax::Stmt& stmt) {
  const auto* source = stmt.as<Declared>();
  if (source == nullptr) return;
  PublicName noted{.name = source->name.text,
                   .is_public = source->modifiers.visibility == syntax::Visibility::Public,
                   .is_api = source->modifiers.api};
  if (!noted.is_public && !noted.is_api) return;
  std::vector<PublicName>& all = dynamic_cast<HeaderReader&>(cx.loader).public_names;
  const Entity* entity = cx.scope->find(noted.name);
  if constexpr (std::is_same_v<Declared, syntax::CEnum>) {
    // An anonymous one is found through its first member.
    if (noted.name.empty() && !source->items.empty()) {
      for (const TypeRef each : cx.types.definitions()) {
        if (each->is(Kind::Enum) && !each->enumeration->members.empty() &&
            each->enumeration->members[0].name == source->items[0].name.text)
          all.push_back({"", "", each, true, noted.is_public, noted.is_api});
      }
    }
  }
  if (entity == nullptr) return;
  if (entity->form == Entity::Form::Callable && entity->callable->instances.empty()) {
    noted.cname = entity->callable->cname;
    noted.type = entity->callable->type;
  } else if (entity->form == Entity::Form::Variable) {
    noted.cname = entity->variable->cname;
    noted.type = entity->variable->type;
  } else if (entity->form == Entity::Form::Type) {
    if constexpr (std::is_same_v<Declared, syntax::CClassDef>) noted.cname = source->type_object_name;
    noted.type = entity->type;
    noted.is_type = true;
  }
  if (noted.type != nullptr &&
      std::none_of(all.begin(), all.end(), [&](auto& each) { return each.name == noted.name; }))
    all.push_back(std::move(noted));
}

}  // namespace

void note_public_name(Context& cx, const syntax::Stmt& stmt) {
  if (cx.scope != cx.main_scope || cx.extern_block != nullptr) return;
  note_declared<syntax::FunctionDef>(cx, stmt);
  note_declared<syntax::CVariable>(cx, stmt);
  note_declared<syntax::CTypedef>(cx, stmt);
  note_declared<syntax::CStruct>(cx, stmt);
  note_declared<syntax::CEnum>(cx, stmt);
  note_declared<syntax::CClassDef>(cx, stmt);
}

}  // namespace pyxc::sema
