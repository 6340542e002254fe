#include "driver/runtime_library.h"

#include <atomic>
#include <set>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/includes.h"
#include "driver/toolchain.h"
#include "driver/workers.h"

namespace pyxc::driver {
namespace {

// Most of the user's flags concern their own code, and must not cost another runtime. These are the ones that it
// has to share: the target, instrumentation and hardening.
Words flags_shared_with_runtime(const Words& flags) {
  Words shared;
  for (size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    if (contains({"-target", "-isysroot", "--sysroot", "-mllvm"}, flag) && index + 1 < flags.size()) {
      append(shared, {flag, flags[++index]});
      continue;
    }
    for (const char* start : {"-m", "--target", "--sysroot", "-fsanitize", "-fno-sanitize", "-fstack-",
                              "-fcf-protection", "-fno-omit-frame-pointer", "-D_FORTIFY_SOURCE", "-DPYXC_", "-DPy_"}) {
      if (flag.starts_with(start)) shared.push_back(flag);
    }
  }
  return shared;
}

// Virtual environments of one Python share a runtime, so this stands for its headers rather than for its path.
std::string system_headers_key(const PythonTarget& python) {
  Words facts{python.version, python.extension_suffix, file_stamp("/usr/include/features.h")};
  for (const Path& folder : python.include_folders) facts.push_back(file_stamp(folder / "pyconfig.h"));
  return digest_words(facts);
}

struct RuntimeBuild {
  Words command;  // without the files, the level of optimisation or the include folders
  std::vector<Path> sources;
  Words keys;  // for each source
};

RuntimeBuild plan_runtime(const Session& session, const Words& user_flags, const Words& groups,
                          const std::vector<Path>& generated) {
  const Compiler compiler = find_compiler(Language::C);
  RuntimeBuild build{compiler.command, runtime_sources(session, groups)};
  append(build.command, code_flags());
  append(build.command, runtime_own_flags(session.options));
  append(build.command, flags_shared_with_runtime(user_flags));

  Words setting = toolchain_environment(build.command);
  append(setting, Words(build.command.begin() + std::ssize(compiler.command), build.command.end()));
  append(setting, {compiler.identity, system_headers_key(session.python)});
  const std::string setting_key = digest_words(setting);
  build.sources.insert(build.sources.end(), generated.begin(), generated.end());
  IncludeGraph graph({session.installation.runtime / "include", session.installation.runtime / "src"});
  for (const Path& source : build.sources) build.keys.push_back(digest(setting_key + graph.digest_from(source)));
  return build;
}

}  // namespace

Words runtime_own_flags(const Options& options) {
  Words flags{"-std=gnu11", "-pipe", "-Werror=implicit-function-declaration", options.debug ? "-g" : "-DNDEBUG"};
  // Unwind tables would be an eighth of a small module. No C++ exception crosses the runtime, and debuggers and
  // profilers can follow frame pointers instead.
  if (!options.debug)
    append(flags, {"-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-fno-omit-frame-pointer"});
  return flags;
}

std::string runtime_headers_key(const Session& session) {
  const Path folder = session.installation.runtime / "include";
  return system_headers_key(session.python) + IncludeGraph({folder}).digest_from(folder / "pyxc/pyxc.h");
}

Words runtime_include_flags(const Session& session) {
  Words flags{"-I" + (session.installation.runtime / "include").string()};
  for (const Path& folder : session.python.include_folders) flags.push_back("-I" + folder.string());
  return flags;
}

std::vector<Path> runtime_sources(const Session& session, const Words& groups) {
  const Path& runtime = session.installation.runtime;
  std::vector<Path> sources = files_beneath(runtime / "src", ".c");
  std::erase_if(sources, [&](const Path& source) {
    const Path folder = source.parent_path().filename();
    return !contains(groups, folder.string()) && std::filesystem::is_directory(runtime / "numba" / folder);
  });
  return sources;
}

Path runtime_library(const Session& session, const Words& groups, const std::vector<Path>& generated) {
  require_python_headers(session.python);
  const Words user_flags = environment_compile_flags(Language::C);
  const RuntimeBuild build = plan_runtime(session, user_flags, groups, generated);
  const Cache& cache = session.cache;
  const std::string key = digest_words(build.keys);
  const auto entry = [&](const std::string& name) { return cache.entry(cache_kind::kRuntime, name); };

  // A build at -O0 is in a hurry: it takes whatever has been optimised already, and optimises nothing more.
  const std::string level = disables_optimisation(user_flags) ? "-O0" : "-O2";
  const auto cached = [&](const std::string& name, const char* extension) -> std::optional<Path> {
    for (const std::string& each : std::set<std::string, std::greater<>>{"-O2", level}) {
      if (Cache::has(entry(name + each + extension))) return entry(name + each + extension);
    }
    return std::nullopt;
  };
  if (const std::optional<Path> found = cached(key, ".a")) return *found;
  const FileLock lock(entry(key + level + ".lock"));
  if (const std::optional<Path> found = cached(key, ".a")) return *found;

  const ScratchFolder scratch = cache.scratch();
  Words objects(build.sources.size());
  std::atomic<size_t> done = 0;
  for_each_index(objects.size(), session.options.jobs, [&](size_t index) {
    const Path& source = build.sources[index];
    const FileLock object_lock(entry(build.keys[index] + ".lock"));
    const std::optional<Path> found = cached(build.keys[index], ".o");
    objects[index] = found.value_or(entry(build.keys[index] + level + ".o")).string();
    if (!found) {
      session.report_progress("compiling the runtime (only the first build does)", done, objects.size());
      const Path made = scratch.path() / (build.keys[index] + ".o");
      Words command = build.command;
      append(command, runtime_include_flags(session));
      const bool is_generated = index + generated.size() >= objects.size();
      if (is_generated) append(command, {"-iquote", (session.installation.runtime / "src").string()});
      append(command, {is_generated && level != "-O0" ? "-Os" : level, "-c", source.string(), "-o", made.string()});
      if (const Finished compiled = session.run(command); !compiled.succeeded) {
        throw Failure(Diag::Toolchain,
                      fmt::format("'{}' cannot compile pyxc's runtime\n{}", command[0], compiled.output),
                      "pyxc needs GCC or Clang; check CC and CFLAGS, and run `pyxc doctor`");
      }
      Cache::keep(made, objects[index]);
    }
    ++done;
  });

  const Path made = scratch.path() / "runtime.a";
  Words command = find_archiver();
  append(command, {"rcs", made.string()});
  append(command, objects);
  if (const Finished archived = session.run(command); !archived.succeeded) {
    throw Failure(Diag::Toolchain, "cannot archive pyxc's runtime\n" + archived.output);
  }
  Path archive = entry(key + level + ".a");
  Cache::keep(made, archive);
  return archive;
}

}  // namespace pyxc::driver
