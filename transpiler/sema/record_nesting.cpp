#include "sema/record_nesting.h"

#include <fmt/core.h>

#include "base/limits.h"

namespace pyxc::sema {

bool check_nesting(types::TypeRef type, const types::Record* record) {
  std::vector<types::TypeRef> pending{type};
  for (size_t count = 0; !pending.empty(); ++count) {
    if (count > limits::kNestedFields) {
      throw limits::Exceeded(
          fmt::format("'{}' has over {} fields, counting those inside its fields", type->name, limits::kNestedFields),
          "use arrays or pointers");
    }
    types::TypeRef held = pending.back();
    pending.pop_back();
    while (held->is(types::Kind::Array)) held = held->element;
    if (!held->is(types::Kind::Record)) continue;
    if (held->record == record) return true;
    for (const types::Field& field : held->record->fields) pending.push_back(field.type);
  }
  return false;
}

}  // namespace pyxc::sema
