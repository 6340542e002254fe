// Where pyxc's own files are. The build tree has the layout of an installation: bin/ and share/pyxc/.
#pragma once

#include "driver/files.h"

namespace pyxc::driver {

struct Installation {
  Path prefix;
  Path stubs;
  Path runtime;
  Path stand_in;  // the Python packages that `pyxc exec` puts in the place of Cython's
};

// Looks upwards from the program, or from the Python extension, that holds this code.
Installation find_installation();

const char* version();

}  // namespace pyxc::driver
