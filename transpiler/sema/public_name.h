// A declaration that is `public` or `api`, and so belongs in a C header.
#pragma once

#include "types/type.h"

namespace pyxc::sema {

struct PublicName {
  std::string name;
  std::string cname;  // of an extension type, the name that the source gives its type object
  types::TypeRef type = nullptr;
  bool is_type = false;
  bool is_public = false;
  bool is_api = false;
};

}  // namespace pyxc::sema
