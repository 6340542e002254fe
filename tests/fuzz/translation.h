// Takes text through the whole compiler, in memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pyxc::fuzz {

struct Subject {
  std::string path;
  std::string_view source;
  std::optional<std::string_view> declarations;  // stands for the .kernels file, which must exist beside `path`
};

// The IR is verified after each pass, and an InternalError escapes. Nothing but the stubs is read from disk.
void translate(const Subject& subject);

std::string read_file(const std::string& path);

}  // namespace pyxc::fuzz
