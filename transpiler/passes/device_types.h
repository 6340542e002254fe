// The type that stands on a device for each type of the host; pyxc/device/common.h defines those that are not numbers.
#pragma once

#include <map>

#include "types/context.h"

namespace pyxc::passes {

class DeviceTypes {
 public:
  explicit DeviceTypes(types::Context& device);

  types::TypeRef of(types::TypeRef host);
  // With `takes_thread`, the first parameter is the state of the thread.
  const types::Signature* of(const types::Signature& host, bool takes_thread);

  types::Context& device;
  const types::TypeRef address;  // any pointer into memory
  const types::TypeRef thread;

 private:
  types::TypeRef translated(types::TypeRef host);
  types::TypeRef header_record(const std::string& cname, std::vector<types::Field> fields);

  std::map<types::TypeRef, types::TypeRef> known_;
  std::map<std::string, types::TypeRef> header_records_;
};

}  // namespace pyxc::passes
