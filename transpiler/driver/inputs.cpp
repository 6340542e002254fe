#include "driver/inputs.h"

#include <algorithm>
#include <cctype>

#include "driver/failure.h"
#include "driver/text.h"

namespace pyxc::driver {
namespace {

bool is_module_name(const std::string& name) {
  const auto fits = [](unsigned char each) { return each == '_' || each >= 0x80 || std::isalnum(each) != 0; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::all_of(name.begin(), name.end(), fits);
}

bool is_source(const Path& path) { return path.extension() == ".pyx" || path.extension() == ".py"; }

// `top` is the outermost folder that counts as a package even without an __init__ file, if there is one.
Input describe_input(const Path& source, const Path& top) {
  Input input{source, source.stem().string(), full_path(source).parent_path(), source.stem()};
  // `importlib` can load a name with hyphens, and the standard library has one.
  std::string stem = input.module;
  if (source.extension() == ".py") std::replace(stem.begin(), stem.end(), '-', '_');
  if (!is_module_name(stem)) {
    throw Failure(Diag::MissingFile,
                  fmt::format("'{}' cannot be imported: '{}' is not a module name", source.string(), input.module),
                  "rename the file, using only letters, digits and underscores, and no digit first");
  }
  input.is_package = input.module == "__init__";
  if (input.is_package) input.module.clear();
  while (is_module_name(input.root.filename().string()) &&
         (is_package_folder(input.root) || (!top.empty() && is_beneath(input.root, top)))) {
    input.module = input.root.filename().string() + (input.module.empty() ? "" : "." + input.module);
    input.root = input.root.parent_path();
  }
  if (input.module.empty()) {
    throw Failure(Diag::MissingFile, fmt::format("the folder of '{}' does not have a package's name", source.string()),
                  "rename the folder, using only letters, digits and underscores, and no digit first");
  }
  return input;
}

// Scripts stay as they are: `python -m` cannot run an extension module, and a build runs setup.py from its source.
bool is_left_out(const Path& file, bool in_package) {
  const bool is_shadowed = file.extension() == ".py" && is_file(Path(file).replace_extension(".pyx"));
  return is_shadowed || file.stem() == "__main__" || (file.filename() == "setup.py" && !in_package) ||
         !is_module_name(file.stem().string());
}

// pytest refuses to collect a source file that an extension module hides.
bool is_test_source(const Path& file, const Path& top) {
  const bool is_in_tests = !top.empty() && file.parent_path() != top && file.parent_path().filename() == "tests";
  return is_in_tests && file.extension() == ".py" &&
         (file.stem() == "conftest" || file.stem().string().starts_with("test_"));
}

void collect_inputs(const Path& folder, Path top, std::vector<Input>& inputs) {
  if (top.empty() && is_package_folder(folder)) top = folder;
  std::vector<Path> entries(std::filesystem::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  for (const Path& entry : entries) {
    if (is_folder(entry)) {
      // Outside a package only packages are entered, which keeps out build folders and virtual environments.
      const bool belongs = is_package_folder(entry) || (!top.empty() && !std::filesystem::is_symlink(entry));
      if (belongs && is_module_name(entry.filename().string())) collect_inputs(entry, top, inputs);
    } else if (is_source(entry) && is_file(entry) && !is_left_out(entry, !top.empty()) && !is_test_source(entry, top)) {
      Input input = describe_input(entry.lexically_normal(), top);
      input.destination = full_path(entry).lexically_relative(input.root).replace_extension();
      inputs.push_back(std::move(input));
    }
  }
}

}  // namespace

void rename_module(Input& input, const std::string& name) {
  const Words parts = split(name, '.');
  if (join(parts, ".") != name || !std::ranges::all_of(parts, is_module_name)) {
    throw Failure(Diag::MissingFile, fmt::format("'{}' is not a module name", name),
                  "join names of letters, digits and underscores with dots");
  }
  input.module = name;
}

bool is_package_folder(const Path& folder) {
  return is_file(folder / "__init__.py") || is_file(folder / "__init__.pyx") || is_file(folder / "__init__.pxd");
}

std::vector<Input> find_inputs(const Path& path) {
  if (is_folder(path)) {
    std::vector<Input> inputs;
    collect_inputs(path, {}, inputs);
    if (inputs.empty()) {
      throw Failure(Diag::MissingFile, fmt::format("'{}' holds no module to compile", path.string()),
                    "name a .pyx or .py file, or a folder that has some");
    }
    return inputs;
  }
  if (!is_file(path)) {
    const Path completed = path.string() + ".pyx";
    throw Failure(Diag::MissingFile, fmt::format("cannot find the source file '{}'", path.string()),
                  is_file(completed) ? fmt::format("did you mean '{}'?", completed.string())
                                     : fmt::format("check the path; pyxc is running in '{}'", full_path(".").string()));
  }
  if (!is_source(path)) {
    throw Failure(Diag::MissingFile, fmt::format("'{}' is not a .pyx or .py file", path.string()),
                  "name the module's own source; pyxc finds the .pxd, .pxi and header files that it uses");
  }
  return {describe_input(path, {})};
}

}  // namespace pyxc::driver
