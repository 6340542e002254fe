#include "driver/present_devices.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

namespace pyxc::driver {
namespace {

using DeviceName = std::array<char, 256>;

// A driver stays loaded, since it may have started threads. Each of its functions gives 0 if it succeeds.
class DeviceDriver {
 public:
  explicit DeviceDriver(const char* file) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {}

  template <typename... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* function = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
    return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  void* handle_;
};

Words cuda_device_names() {
  const DeviceDriver cuda("libcuda.so.1");
  Words names;
  if (!cuda.call("cuInit", 0U)) return names;
  DeviceName name{};
  for (int device = 0; cuda.call("cuDeviceGet", &device, static_cast<int>(names.size())) &&
                       cuda.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);) {
    names.emplace_back(name.data());
  }
  return names;
}

Words opencl_device_names() {
  constexpr unsigned kMost = 16;
  constexpr unsigned long kAllTypes = 0xFFFFFFFF;  // CL_DEVICE_TYPE_ALL
  constexpr unsigned kName = 0x102B;               // CL_DEVICE_NAME
  const DeviceDriver opencl("libOpenCL.so.1");
  Words names;
  std::array<void*, kMost> platforms{};
  if (!opencl.call("clGetPlatformIDs", kMost, platforms.data(), nullptr)) return names;
  for (void* platform : platforms) {
    std::array<void*, kMost> devices{};
    if (platform == nullptr || !opencl.call("clGetDeviceIDs", platform, kAllTypes, kMost, devices.data(), nullptr))
      continue;
    for (void* device : devices) {
      DeviceName name{};
      if (device != nullptr && opencl.call("clGetDeviceInfo", device, kName, name.size(), name.data(), nullptr))
        names.emplace_back(name.data());
    }
  }
  return names;
}

}  // namespace

Words present_devices() {
  Words devices{"cpu"};
  for (const auto& [kind, names] :
       {std::pair("cuda", cuda_device_names()), std::pair("opencl", opencl_device_names())}) {
    for (size_t number = 0; number < names.size(); ++number)
      devices.push_back(fmt::format("{}:{} ({})", kind, number, names[number]));
  }
  return devices;
}

}  // namespace pyxc::driver
