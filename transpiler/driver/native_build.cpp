#include "driver/native_build.h"

#include <algorithm>
#include <set>

#include "driver/digest.h"
#include "driver/elf.h"
#include "driver/module_cache.h"
#include "driver/numba_interface.h"
#include "driver/precompiled_header.h"
#include "driver/runtime_library.h"
#include "driver/tool_errors.h"

namespace pyxc::driver {
namespace {

struct Step {
  Compiler compiler;
  Words flags;
  Words folder_flags;  // where the user's headers are, which is of no concern to a precompiled header
};

struct NativePlan {
  Step generated;
  std::vector<Step> sources;  // for each of the recipe's
  Step link;                  // its flags follow the objects
};

// If so, <...> must not search it: a user's math.h would replace the one that Python.h needs.
bool hides_system_header(const Path& folder) {
  std::error_code ignored;
  const std::filesystem::directory_iterator files(folder, ignored);
  return std::any_of(begin(files), end(files), [](const auto& file) {
    return file.path().extension() == ".h" && is_file("/usr/include" / file.path().filename());
  });
}

// So that `__FILE__` in the user's C does not make the module depend on where it was built.
Words macro_prefix_flags(const Recipe& recipe) {
  Words folders = recipe.include_folders;
  for (const Path source : recipe.sources) folders.push_back(source.parent_path().string());
  Words flags;
  for (const std::string& folder : std::set(folders.begin(), folders.end())) {
    if (folder.find('=') == std::string::npos) flags.push_back("-fmacro-prefix-map=" + folder + "/=");
  }
  return flags;
}

Step plan_compile(Language language, const Words& own_flags, const Recipe& recipe, const Session& session) {
  Step step{find_compiler(language), code_flags()};
  Words& flags = step.flags;
  append(flags, session.options.debug ? Words{"-O0", "-g", "-pipe"} : Words{"-DNDEBUG", "-pipe"});
  if (session.options.line_tables && !session.options.debug) append(flags, line_table_flags());
  // Headers are read as C++17, which Clang before 16 does not take by default. Any standard of the user's comes later.
  const bool has_standard = join(step.compiler.command, " ").find(" -std=") != std::string::npos;
  if (step.compiler.is_clang && language == Language::Cpp && recipe.needs_cpp_library && !has_standard)
    flags.emplace_back("-std=gnu++17");
  append(flags, own_flags);
  if (session.options.cpu == Cpu::Native) flags.emplace_back(native_cpu_flag());
  append(flags, runtime_include_flags(session));
  const std::string& own_folder = recipe.include_folders.front();
  append(step.folder_flags, {hides_system_header(own_folder) ? "-iquote" : "-I", own_folder});
  append(step.folder_flags, Words(recipe.include_folders.begin() + 1, recipe.include_folders.end()), "-I");
  for (const auto& folder : {find_numpy_headers(session.python), find_pybind11_headers(session.python)}) {
    if (folder) step.folder_flags.push_back("-I" + folder->string());
  }
  if (!recipe.is_valid_as_both) append(step.folder_flags, macro_prefix_flags(recipe));
  append(flags, recipe.macros, "-D");
  append(flags, recipe.undefined_macros, "-U");
  for (const std::string& flag : recipe.compile_arguments) {
    // One list serves a module's C and C++ files alike, and Clang refuses the other language's standard.
    const bool is_foreign_standard =
        flag.starts_with("-std=") && (flag.find("++") != std::string::npos) != (language == Language::Cpp);
    if (!is_foreign_standard) flags.push_back(flag);
  }
  append(flags, environment_compile_flags(language));
  return step;
}

Step plan_link(const Recipe& recipe, const Session& session) {
  Step step{find_compiler(recipe.needs_cpp_library ? Language::Cpp : Language::C), {"-shared"}};
  Words& flags = step.flags;
  append(flags, module_link_flags());
  append(flags, recipe.objects);
  flags.push_back(runtime_library_with(session, recipe.runtime_groups).string());
  append(flags, recipe.library_folders, "-L");
  for (const std::string& folder : recipe.runtime_library_folders) append(flags, {"-Xlinker", "-rpath=" + folder});
  append(flags, recipe.libraries, "-l");
  append(flags, recipe.link_arguments);
  if (recipe.uses_openmp || contains(recipe.compile_arguments, "-fopenmp")) flags.emplace_back("-fopenmp");
  append(flags, {"-Wl,--push-state,--as-needed", "-lm", "-Wl,--pop-state"});
  // Sanitizers, coverage, LTO and the choice of target all need their flags when linking too.
  for (const std::string& flag : environment_compile_flags(recipe.language)) {
    if (flag.starts_with("-f") || flag.starts_with("--") || flag.starts_with("-m")) flags.push_back(flag);
  }
  append(flags, environment_link_flags());
  return step;
}

NativePlan plan_native(const Recipe& recipe, const Session& session) {
  NativePlan plan{plan_compile(recipe.language, language_flags(recipe), recipe, session)};
  for (const std::string& source : recipe.sources) {
    plan.sources.push_back(plan_compile(language_of(source), {}, recipe, session));
  }
  plan.link = plan_link(recipe, session);
  return plan;
}

ModuleKey module_key(const NativePlan& plan, const Recipe& recipe, const std::string& code, const Session& session) {
  Words parts{code, runtime_headers_key(session), full_path(".").string()};
  // The current folder matters only to flags that may hold relative paths.
  if (recipe.compile_arguments.empty() && recipe.link_arguments.empty()) parts.pop_back();
  append(parts, recipe.sources);
  std::vector<Step> steps = plan.sources;
  steps.insert(steps.end(), {plan.generated, plan.link});
  for (const Step& step : steps) {
    append(parts, {step.compiler.identity, digest_words(step.flags), digest_words(step.folder_flags),
                   digest_words(toolchain_environment(step.flags))});
  }
  Words searching = plan.generated.folder_flags;
  append(searching, plan.generated.flags);
  return {digest_words(parts), header_folders_of(searching)};
}

// Each file that the link may have copied code from. One that is absent counts too, since it may appear.
Words link_dependencies(const Step& link, const Cache& cache) {
  Words folders = split(environment_variable("LIBRARY_PATH"), ':');
  Words paths;
  for (const std::string& flag : link.flags) {
    if (flag.starts_with("-L")) folders.push_back(flag.substr(2));
    if (!flag.starts_with("-") && is_file(flag) && !is_beneath(flag, cache.entry(cache_kind::kRuntime, "")))
      paths.push_back(flag);
  }
  for (const std::string& flag : link.flags) {
    if (!flag.starts_with("-l")) continue;
    for (const Path folder : folders) {
      paths.push_back((folder / (flag.starts_with("-l:") ? flag.substr(3) : "lib" + flag.substr(2) + ".a")).string());
    }
  }
  return paths;
}

class NativeBuilder {
 public:
  NativeBuilder(const Translation& translation, const Session& session)
      : translation_(translation), session_(session), scratch_(session.cache.scratch()) {}

  const Words& dependencies() const { return dependencies_; }

  // Gives the time of the file, as the file system's clock has it.
  std::filesystem::file_time_type compile_generated(const Step& step, const Recipe& recipe, const std::string& code) {
    const char* extension = recipe.language == Language::C ? ".c" : ".cpp";
    // A compiler cache recognises a file only at the same path, and gives up on one that has a precompiled header.
    const bool is_launched = step.compiler.has_launcher;
    const Path source = is_launched ? session_.cache.entry(cache_kind::kModules, digest(code) + extension)
                                    : scratch_.path() / (translation_.input.module + extension);
    generated_ = source.string();
    write_file(source, code);
    const auto started = std::filesystem::last_write_time(source);
    // Each set of flags needs a precompiled header of its own, which costs more than one module gains.
    if (!is_launched && recipe.macros.empty() && recipe.undefined_macros.empty() && recipe.compile_arguments.empty()) {
      const Words header = precompiled_header_flags(step.compiler, recipe.language, step.flags, session_);
      if (!header.empty() && compile(step, source, header).succeeded) return started;
    }
    Finished compiled = compile(step, source);
    if (compiled.succeeded) return started;
    // The messages cite the generated file, so it must outlive the build.
    const Path kept = session_.cache.entry(cache_kind::kRejected, digest(code) + extension);
    write_file(kept, code);
    std::string& output = compiled.output;
    for (size_t at = 0; (at = output.find(source.string(), at)) != std::string::npos; at += kept.string().size()) {
      output.replace(at, source.string().size(), kept.string());
    }
    throw explain_compile_error(output, kept, translation_, session_);
  }

  void compile_source(const Step& step, const Path& source) {
    const Finished compiled = compile(step, source);
    if (!compiled.succeeded) throw explain_compile_error(compiled.output, scratch_.path(), translation_, session_);
  }

  std::string link(const Step& step) {
    if (const Finished linked = run_linker(step, {}); !linked.succeeded) {
      throw explain_link_error(linked.output, translation_);
    }
    std::string image = read_file(scratch_.path() / "module.so");
    require_definitions(step, unversioned_imports(image));
    return image;
  }

 private:
  Finished compile(const Step& step, const Path& source, const Words& more = {}) {
    const std::string stem = (scratch_.path() / std::to_string(objects_.size())).string();
    Words command = step.compiler.command;
    append(command, step.folder_flags);
    append(command, step.flags);
    append(command, more);
    append(command, {"-MD", "-MF", stem + ".d", "-MT", "object", "-c", source.string(), "-o", stem + ".o"});
    Finished compiled = session_.run(command);
    if (!compiled.succeeded) return compiled;
    objects_.push_back(stem + ".o");
    const std::string runtime_cache = session_.cache.entry(cache_kind::kRuntime, "").string();
    for (const std::string& path : parse_dependency_rule(read_file(stem + ".d"))) {
      if (path != generated_ && !path.starts_with(runtime_cache)) dependencies_.push_back(path);
    }
    return compiled;
  }

  Finished run_linker(const Step& step, const Words& more) {
    Words command = step.compiler.command;
    append(command, objects_);
    append(command, step.flags);
    append(command, more);
    append(command, {"-o", (scratch_.path() / "module.so").string()});
    return session_.run(command);
  }

  // An extension leaves Python's symbols undefined, so the linker cannot simply be told to forbid that. If there are
  // others, link again with Python's set aside: the linker then names those that no library gives.
  void require_definitions(const Step& step, const Words& imports) {
    const std::string flags = join(step.flags, " ");
    for (const char* leaves_undefined : {"--unresolved-symbols", "-z,undefs", "-fsanitize"}) {
      if (flags.find(leaves_undefined) != std::string::npos) return;
    }
    Words suspects;
    Words strict{"-Wl,--no-undefined", "-Wl,--no-demangle"};
    for (const std::string& symbol : imports) {
      if (symbol.starts_with("Py") || symbol.starts_with("_Py")) {
        strict.push_back("-Wl,--defsym=" + symbol + "=__dso_handle");
      } else {
        suspects.push_back(symbol);
      }
    }
    if (suspects.empty()) return;
    const std::string output = run_linker(step, strict).output;
    std::erase_if(suspects, [&](const std::string& symbol) {
      return output.find("`" + symbol + "'") == std::string::npos &&
             output.find("'" + symbol + "'") == std::string::npos &&
             output.find(": " + symbol + "\n") == std::string::npos;
    });
    std::sort(suspects.begin(), suspects.end());
    if (!suspects.empty()) throw explain_undefined_symbols(suspects, translation_);
  }

  const Translation& translation_;
  const Session& session_;
  ScratchFolder scratch_;
  std::string generated_;
  Words objects_;
  Words dependencies_;
};

}  // namespace

CompilerRemarks ask_compiler(const std::string& code, Recipe recipe, Words (*flags_for)(bool), const Session& session) {
  const bool has_own_headers = !recipe.is_valid_as_both;
  if (recipe.is_valid_as_both && !prefers_cpp()) recipe.language = Language::C;
  const Step step = plan_compile(recipe.language, language_flags(recipe), recipe, session);
  CompilerRemarks remarks{Path(step.compiler.command[step.compiler.has_launcher ? 1 : 0]).filename().string(),
                          {},
                          recipe.language == Language::C ? "pyxc-remarks.c" : "pyxc-remarks.cpp"};
  if (disables_optimisation(step.flags)) return {{}, "the C compiler's optimisation is turned off"};
  Words command = step.compiler.command;
  append(command, step.folder_flags);
  append(command, step.flags);
  append(command, flags_for(step.compiler.is_clang));
  const Path entry = session.cache.entry(
      cache_kind::kModules, digest_words({code, runtime_headers_key(session), step.compiler.identity,
                                          digest_words(command), digest_words(toolchain_environment(step.flags))}) +
                                ".txt");
  if (!has_own_headers && !session.options.force && Cache::has(entry)) {
    remarks.text = read_file(entry);
    return remarks;
  }
  const ScratchFolder scratch = session.cache.scratch();
  write_file(scratch.path() / remarks.file_name, code);
  // With link-time optimisation, nothing would be vectorised yet.
  append(command, {"-fno-lto", "-w", "-S", (scratch.path() / remarks.file_name).string(), "-o",
                   (scratch.path() / "out.s").string()});
  if (!step.compiler.has_launcher && recipe.macros.empty() && recipe.undefined_macros.empty() &&
      recipe.compile_arguments.empty())
    append(command, precompiled_header_flags(step.compiler, recipe.language, step.flags, session));
  Finished compiled = session.run(command);
  if (!compiled.succeeded) return {{}, "the C compiler cannot compile the module, and `pyxc build` says why"};
  remarks.text = std::move(compiled.output);
  if (!has_own_headers) write_file(entry, remarks.text);
  return remarks;
}

NativeModule build_native(const Translation& translation, Recipe recipe, const Session& session) {
  if (recipe.is_valid_as_both && !prefers_cpp()) recipe.language = Language::C;
  const std::string& code = translation.code;
  const NativePlan plan = plan_native(recipe, session);
  const ModuleKey key = module_key(plan, recipe, code, session);
  if (!session.options.force) {
    if (std::optional<std::string> image = find_cached_module(session.cache, key)) return {std::move(*image), true};
  }
  NativeBuilder builder(translation, session);
  const auto started = builder.compile_generated(plan.generated, recipe, code);
  for (size_t index = 0; index < plan.sources.size(); ++index) {
    builder.compile_source(plan.sources[index], recipe.sources[index]);
  }
  NativeModule module{builder.link(plan.link)};
  Words dependencies = link_dependencies(plan.link, session.cache);
  append(dependencies, builder.dependencies());
  append(dependencies, recipe.depends);
  cache_module(session.cache, key, dependencies, started, module.image);
  return module;
}

}  // namespace pyxc::driver
