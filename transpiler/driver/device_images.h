// A module's device code in the form that each `--target` runs, and the source that links those in as `pyxc_images`.
#pragma once

#include <map>

#include "driver/translation.h"

namespace pyxc::driver {

// After the name of a .cu file, that of the file which lists the bytes of its fat binary.
inline constexpr const char* kCudaImageSuffix = ".inc";

// All empty if the module uses no device, or there is no target.
struct DeviceFiles {
  std::map<std::string, std::string> texts;  // by path
  Words for_host;                            // those of them that are compiled into the module
  std::string for_nvcc;                      // the one whose fat binary those include, if CUDA is a target
};

// Each path begins with `stem`.
DeviceFiles device_files(const Translation& translation, const Session& session, const std::string& stem);

// `for_host`, in the cache, having run nvcc if its result is not there yet. Throws Failure.
Words device_image_sources(const Translation& translation, const Session& session);

// CUDACXX, or else nvcc on PATH or in the CUDA Toolkit. Throws Failure, with the cure.
Path find_nvcc();
// For a fat binary with machine code for each architecture in CUDAARCHS, and PTX for the oldest.
Words nvcc_flags(const Options& options);

}  // namespace pyxc::driver
