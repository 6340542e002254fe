#include "driver/toolchain.h"

#include "driver/failure.h"
#include "driver/process.h"

namespace pyxc::driver {
namespace {

Words usual_compiler(Language language) {
  for (const std::string& name :
       language == Language::C ? Words{"cc", "gcc", "clang"} : Words{"c++", "g++", "clang++"}) {
    if (find_program(name)) return {name};
  }
  return {};
}

// Throws unless the command that `variable` gave, or that stands in for it, can be run.
void require_tool(const Words& command, const char* variable, const char* kind) {
  if (!command.empty() && find_program(command[0])) return;
  if (environment_variable(variable).empty()) {
    throw Failure(Diag::Toolchain, fmt::format("cannot find {}", kind),
                  fmt::format("install one (sudo apt-get install build-essential), or name it in {}", variable));
  }
  throw Failure(Diag::Toolchain,
                fmt::format("cannot find '{}', which {} names as {}", environment_variable(variable), variable, kind),
                fmt::format("install it, or correct or unset {}", variable));
}

}  // namespace

Compiler find_compiler(Language language) {
  const char* variable = language == Language::C ? "CC" : "CXX";
  Compiler compiler{split_command(environment_variable(variable))};
  if (compiler.command.empty()) compiler.command = usual_compiler(language);
  require_tool(compiler.command, variable, language == Language::C ? "a C compiler" : "a C++ compiler");
  const Words launchers{"ccache", "sccache", "buildcache", "distcc", "icecc"};
  compiler.has_launcher =
      compiler.command.size() > 1 && contains(launchers, Path(compiler.command[0]).filename().string());
  for (const std::string& word :
       Words(compiler.command.begin() + (compiler.has_launcher ? 1 : 0), compiler.command.end())) {
    const std::optional<Path> program = find_program(word);
    // Build systems spell one compiler in several ways, and none should cost another runtime.
    compiler.identity += (program ? full_path(*program).string() : word) + " ";
    if (program) {
      const Path real = std::filesystem::canonical(*program);
      compiler.identity += real.string() + " " + file_stamp(real) + " ";
      compiler.is_clang |=
          (real.filename().string() + Path(word).filename().string()).find("clang") != std::string::npos;
    }
  }
  return compiler;
}

bool prefers_cpp() {
  if (!environment_variable("CXX").empty()) return true;
  return environment_variable("CC").empty() && !usual_compiler(Language::Cpp).empty();
}

Words find_archiver() {
  Words command = split_command(environment_variable("AR"));
  if (command.empty()) command = {"ar"};
  require_tool(command, "AR", "an archiver");
  return command;
}

Words environment_compile_flags(Language language) {
  Words flags = split_command(environment_variable("CPPFLAGS"));
  Words own = split_command(environment_variable(language == Language::C ? "CFLAGS" : "CXXFLAGS"));
  if (language == Language::Cpp && own.empty()) {
    own = split_command(environment_variable("CFLAGS"));
    std::erase_if(own, [](const std::string& flag) { return flag.starts_with("-std="); });
  }
  append(flags, own);
  return flags;
}

Words environment_link_flags() { return split_command(environment_variable("LDFLAGS")); }

bool disables_optimisation(const Words& flags) {
  bool disabled = false;
  for (const std::string& flag : flags) {
    if (flag.starts_with("-O")) disabled = flag == "-O0";
  }
  return disabled;
}

Words toolchain_environment(const Words& flags) {
  Words facts;
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH"}) {
    facts.push_back(environment_variable(name));
  }
  for (const std::string& flag : flags) {
    if (flag.starts_with('@')) facts.push_back(try_read_file(flag.substr(1)).value_or(""));  // a file of more flags
  }
  // Machines that share a home folder share the cache too.
  if (join(flags, " ").find("=native") != std::string::npos) {
    const std::string processors = try_read_file("/proc/cpuinfo").value_or("");
    facts.push_back(text_after(processors, "\nflags", "\n") + text_after(processors, "\nFeatures", "\n"));
  }
  return facts;
}

std::vector<Path> header_folders_of(const Words& flags) {
  std::vector<Path> folders;
  for (size_t index = 0; index < flags.size(); ++index) {
    for (const std::string_view option : {"-I", "-isystem", "-iquote", "-idirafter"}) {
      if (!flags[index].starts_with(option)) continue;
      const bool is_separate = flags[index] == option && index + 1 < flags.size();
      folders.emplace_back(is_separate ? flags[index + 1] : flags[index].substr(option.size()));
    }
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    for (const std::string& folder : split(environment_variable(name), ':')) folders.emplace_back(folder);
  }
  return folders;
}

Words code_flags() {
  return {"-O2",
          "-fwrapv",            // declared C integers wrap
          "-ffp-contract=off",  // the same bits on every CPU
          "-fno-math-errno",
          "-fno-trapping-math",
          "-fPIC",
          "-fno-plt",
          "-fvisibility=hidden",
          "-ffunction-sections",
          "-fdata-sections"};
}

// In version 5, the addr2line of binutils 2.40, which perf runs, names the generated file in place of the source.
Words line_table_flags() { return {"-gdwarf-4", "-g1"}; }

Words module_link_flags() { return {"-Wl,--gc-sections", "-Wl,-z,noseparate-code"}; }

const char* native_cpu_flag() {
#if defined(__x86_64__)
  return "-march=native";
#else
  return "-mcpu=native";
#endif
}

}  // namespace pyxc::driver
