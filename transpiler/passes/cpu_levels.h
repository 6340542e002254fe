// The kinds of x86-64 CPU that hot loops are built for, beside the baseline. The highest comes first.
#pragma once

#include <string>

namespace pyxc::passes {

struct CpuLevel {
  const char* suffix;
  const char* constant;  // of pyxc/cpu.h
  const char* features;
  int vector_bytes;
  int vector_registers;

  std::string target(bool fastmath) const { return std::string(features) + (fastmath ? ",fma" : ""); }
};

inline constexpr CpuLevel kCpuLevels[] = {
    {"_avx512", "PYXC_CPU_AVX512", "avx512f,avx512dq,avx512bw,avx512vl", 64, 32},
    {"_avx2", "PYXC_CPU_AVX2", "avx2", 32, 16},
};

}  // namespace pyxc::passes
