#include "passes/device_types.h"

#include <fmt/core.h>

#include "base/diagnostics.h"

namespace pyxc::passes {

DeviceTypes::DeviceTypes(types::Context& context)
    : device(context),
      address(context.alias(context.pointer(context.char_), "pyxc_address", "pyxc_address")),
      thread(context.pointer(context.opaque("pyxc_thread"))) {}

types::TypeRef DeviceTypes::of(types::TypeRef host) {
  if (const auto found = known_.find(host); found != known_.end()) return found->second;
  const types::TypeRef type = translated(host);
  return known_[host] = type;
}

const types::Signature* DeviceTypes::of(const types::Signature& host, bool takes_thread) {
  types::Signature signature = host;
  signature.result = of(host.result);
  for (types::Parameter& each : signature.parameters) each.type = of(each.type);
  if (takes_thread) signature.parameters.insert(signature.parameters.begin(), {"pyxc_thread", thread});
  return device.function(std::move(signature))->signature;
}

types::TypeRef DeviceTypes::header_record(const std::string& cname, std::vector<types::Field> fields) {
  types::TypeRef& type = header_records_[cname];
  if (type != nullptr) return type;
  type = device.record(
      {.name = cname, .cname = cname, .fields = std::move(fields), .is_extern = true, .is_complete = true});
  return type;
}

types::TypeRef DeviceTypes::translated(types::TypeRef host) {
  using types::Kind;
  switch (host->kind) {
    case Kind::Void: return device.void_;
    case Kind::Bool: return host->bits == 8 ? device.bool8 : device.bint;
    case Kind::Integer:
    case Kind::Enum: {
      const char* name = host->bits == 8 ? "char" : host->bits == 16 ? "short" : host->bits == 32 ? "int" : "long";
      return device.scalar(fmt::format("{}signed {}", host->is_signed ? "" : "un", name));
    }
    case Kind::Float: return host->bits == 32 ? device.float_ : device.double_;
    case Kind::Complex: {
      const types::TypeRef part = of(host->element);
      return header_record(fmt::format("pyxc_complex{}", host->bits), {{"real", "real", part}, {"imag", "imag", part}});
    }
    case Kind::Pointer:
    case Kind::Null: return address;
    case Kind::Array: return device.array(of(host->element), host->length_text);
    case Kind::View: return header_record(fmt::format("pyxc_array{}", host->axes.size()), {});
    case Kind::Parameter: return device.ctype;
    case Kind::Function: return device.function(*of(*host->signature, false));
    case Kind::Record: {
      if (host != host->unqualified) return of(host->unqualified);
      types::Record record{.name = host->name, .is_complete = true};
      for (const types::Field& each : host->record->fields)
        record.fields.push_back({each.name, each.cname, of(each.type)});
      record.cname = fmt::format("pyxc_record{}", device.definitions().size());
      return device.record(std::move(record));
    }
    default: throw InternalError(fmt::format("the type '{}' reached device code", host->name));
  }
}

}  // namespace pyxc::passes
