// For drivers that open a vendor's library at run time.
#ifndef PYXC_DEVICES_LIBRARY_H
#define PYXC_DEVICES_LIBRARY_H

#include "driver.h"

// After Python.h, which chooses the features of the system headers.
#include <dlfcn.h>

// `functions` is a struct of as many pointers as there are `names`, which end with null.
static inline pyxc_device_error pyxc_open_library(const char* path, const char* const* names, void* functions) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) return pyxc_device_error_of("%s", dlerror());
  for (size_t index = 0; names[index]; index++) {
    void* function = dlsym(library, names[index]);
    if (!function) return pyxc_device_error_of("%s is too old: it has no %s", path, names[index]);
    memcpy((char*)functions + index * sizeof function, &function, sizeof function);
  }
  return NULL;
}

#define PYXC_FUNCTION_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
#define PYXC_FUNCTION_NAME(result, name, ...) #name,
#define PYXC_CONSTANT_VALUE(name, value) name = (value),

#endif
