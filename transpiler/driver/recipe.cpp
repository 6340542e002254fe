#include "driver/recipe.h"

#include "base/spelling.h"
#include "driver/failure.h"
#include "driver/numba_interface.h"
#include "ir/ir.h"
#include "sema/checked_module.h"

namespace pyxc::driver {
namespace {

enum class Setting : uint8_t { Plain, Folders, Files };

struct KnownSetting {
  std::string_view name;
  Words Recipe::*words;
  Setting kind;
};

constexpr KnownSetting kKnownSettings[] = {
    {"include_dirs", &Recipe::include_folders, Setting::Folders},
    {"library_dirs", &Recipe::library_folders, Setting::Folders},
    {"runtime_library_dirs", &Recipe::runtime_library_folders, Setting::Plain},
    {"sources", &Recipe::sources, Setting::Files},
    {"extra_objects", &Recipe::objects, Setting::Files},
    {"depends", &Recipe::depends, Setting::Files},
    {"libraries", &Recipe::libraries, Setting::Plain},
    {"define_macros", &Recipe::macros, Setting::Plain},
    {"undef_macros", &Recipe::undefined_macros, Setting::Plain},
    {"extra_compile_args", &Recipe::compile_arguments, Setting::Plain},
    {"extra_link_args", &Recipe::link_arguments, Setting::Plain},
};

void add_once(Words& paths, const Path& path) {
  if (!contains(paths, full_path(path).string())) paths.push_back(full_path(path).string());
}

// With setuptools a relative path starts where setup.py runs. pyxc may run anywhere, so it tries each likely start.
std::vector<Path> relative_path_starts(const Input& input) {
  return {full_path(input.source).parent_path(), input.root, full_path("."), input.root.parent_path()};
}

void apply_setting(const KnownSetting& setting, const std::string& value, Translation& translation, Recipe& recipe) {
  Words& words = recipe.*setting.words;
  if (setting.kind == Setting::Plain) {
    // A bare `-l` or `-D` would take the next argument of the command for its own.
    if (!value.empty()) words.push_back(value);
    return;
  }
  for (const Path& start : relative_path_starts(translation.input)) {
    if (setting.kind == Setting::Folders && is_folder(start / value)) add_once(words, start / value);
    if (setting.kind == Setting::Files && is_file(start / value)) return add_once(words, start / value);
  }
  if (setting.kind == Setting::Files && setting.words != &Recipe::depends) {
    throw Failure(Diag::MissingFile, fmt::format("cannot find '{}', which '{}' lists", value, setting.name),
                  "give its path from the folder of this file", locate_word(translation, value));
  }
}

void apply_settings(Translation& translation, Recipe& recipe) {
  for (const auto& [name, values] : translation.checked->build_settings) {
    bool known = name == "language" || name == "name" || name == "export_symbols";
    Spelling spelling(name);
    for (const KnownSetting& setting : kKnownSettings) {
      spelling.consider(setting.name);
      if (setting.name != name) continue;
      known = true;
      for (const std::string& value : values) apply_setting(setting, value, translation, recipe);
    }
    if (!known) {
      translation.diagnostics
          .warning(Diag::Directive, locate_word(translation, name),
                   "the distutils setting '{}' is unknown, and has no effect", name)
          .with_hint(spelling.consider("language").hint());
    }
  }
}

}  // namespace

Language language_of(const Path& source) {
  return contains({".cpp", ".cc", ".cxx", ".c++", ".C"}, source.extension().string()) ? Language::Cpp : Language::C;
}

Recipe make_recipe(Translation& translation, const Options& options) {
  const checked::Module& module = *translation.checked;
  Recipe recipe;
  add_once(recipe.include_folders, full_path(translation.input.source).parent_path());
  for (const std::string& folder : options.include_folders) add_once(recipe.include_folders, folder);
  for (const std::string& folder : options.library_folders) {
    add_once(recipe.library_folders, folder);
    add_once(recipe.runtime_library_folders, folder);  // or the module would link, and then fail to import
  }
  apply_settings(translation, recipe);
  append(recipe.libraries, options.libraries);
  append(recipe.macros, options.macros);

  recipe.runtime_groups = groups_needed_by(translation.code);
  recipe.uses_openmp = translation.ir->uses_openmp || translation.code.find("pyxc_launch_kernel(") != std::string::npos;
  for (const ir::Include& include : translation.ir->includes) {
    const std::string name = include.header.empty() ? "" : include.header.substr(1, include.header.size() - 2);
    recipe.uses_openmp |= name == "omp.h";
    for (const std::string package : {"numpy", "pybind11"}) {
      const bool is_used = name.starts_with(package + "/") || name == "pyxc/" + package + ".h" ||
                           include.verbatim.find(package + "/") != std::string::npos;
      if (is_used && !contains(recipe.header_packages, package)) recipe.header_packages.push_back(package);
    }
    // A header that a cimported or included file names may lie beside that file.
    if (name.empty() || !include.loc.known()) continue;
    const Path folder = full_path(translation.sources.file(include.loc.file).path).parent_path();
    if (is_file(folder / name)) add_once(recipe.include_folders, folder);
    if (is_file(translation.input.root / name)) add_once(recipe.include_folders, translation.input.root);
  }

  const auto language = module.build_settings.find("language");
  const bool asks_for_cpp = options.cplus || module.uses_cpp || translation.ir->uses_cpp ||
                            (language != module.build_settings.end() && contains(language->second, "c++"));
  recipe.is_valid_as_both = !asks_for_cpp && !module.has_extern_blocks && recipe.sources.empty() &&
                            recipe.compile_arguments.empty() && language == module.build_settings.end();
  recipe.language = asks_for_cpp || recipe.is_valid_as_both ? Language::Cpp : Language::C;
  recipe.needs_cpp_library = asks_for_cpp;
  for (const std::string& source : recipe.sources) recipe.needs_cpp_library |= language_of(source) == Language::Cpp;
  return recipe;
}

Words language_flags(const Recipe& recipe) {
  if (recipe.language == Language::C) return {"-Werror=implicit-function-declaration"};
  if (contains(recipe.header_packages, "pybind11")) return {"-fvisibility-inlines-hidden", "-std=gnu++17"};
  if (recipe.needs_cpp_library) return {"-fvisibility-inlines-hidden"};
  return {"-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics"};
}

}  // namespace pyxc::driver
