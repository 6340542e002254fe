#include "driver/doctor.h"

#include "driver/device_images.h"
#include "driver/failure.h"
#include "driver/header_cache.h"
#include "driver/present_devices.h"
#include "driver/process.h"
#include "driver/python_target.h"
#include "driver/toolchain.h"

namespace pyxc::driver {
namespace {

// Links a small shared object, since a compiler that exists may still lack its headers or libraries.
void try_compiler(Language language, const Words& flags, const char* code, const Cache& cache, const char* cure) {
  const ScratchFolder scratch = cache.scratch();
  const Path source = scratch.path() / (language == Language::C ? "trial.c" : "trial.cpp");
  write_file(source, code);
  Words command = find_compiler(language).command;
  append(command, {"-shared", "-fPIC", source.string(), "-o", (scratch.path() / "trial.so").string()});
  for (const Words& more : {flags, environment_compile_flags(language), environment_link_flags()})
    append(command, more);
  const Finished trial = run_program(command);
  if (!trial.succeeded) {
    throw Failure(Diag::Toolchain, fmt::format("'{}' fails: {}", command[0], text_after(trial.output, "", "\n")), cure);
  }
}

std::string describe_compiler(Language language, const Cache& cache) {
  try_compiler(language, {}, language == Language::C ? "#include <stdlib.h>\n" : "#include <cstdlib>\n", cache,
               "check CC, CXX and the flag variables, or install a compiler: sudo apt-get install build-essential");
  Words command = find_compiler(language).command;
  command.emplace_back("--version");
  return text_after(run_program(command).output, "", "\n");
}

}  // namespace

std::vector<Finding> examine_machine(const Options& options) {
  using State = Finding::State;
  std::vector<Finding> findings;
  const auto examine = [&](const char* subject, State otherwise, const std::function<std::string()>& look) {
    try {
      findings.push_back({subject, State::Found, look()});
    } catch (const Failure& failure) {
      findings.push_back({subject, otherwise, failure.what(), failure.hint});
    }
    return findings.back().state == State::Found;
  };

  Installation installation;
  examine("pyxc", State::Blocking, [&] {
    installation = find_installation();
    return fmt::format("{}, with its files in {}", version(), installation.stubs.parent_path().string());
  });
  if (!examine("cache", State::Blocking, [] { return Cache().folder().string(); })) return findings;
  const Cache cache;
  PythonTarget python;
  const bool has_python = examine("Python", State::Blocking, [&] {
    python = find_python(options.python, installation, cache);
    require_python_headers(python);
    return fmt::format("{} at {}", python.version, python.executable.string());
  });
  if (has_python) {
    examine("NumPy headers", State::Absent, [&] {
      if (const std::optional<Path> folder = find_numpy_headers(python)) return folder->string();
      throw Failure(Diag::Toolchain, "only modules that include them need them",
                    python.executable.string() + " -m pip install numpy");
    });
  }
  const bool has_c = examine("C compiler", State::Blocking, [&] { return describe_compiler(Language::C, cache); });
  examine("C++ compiler", prefers_cpp() ? State::Blocking : State::Absent,
          [&] { return describe_compiler(Language::Cpp, cache); });
  examine("archiver", State::Blocking, [] { return quote_command(find_archiver()); });
  if (has_c) {
    examine("OpenMP", State::Absent, [&] {
      try_compiler(Language::C, {"-fopenmp"}, "#include <omp.h>\n", cache,
                   "prange needs it; for Clang: sudo apt-get install libomp-dev");
      return "prange runs in parallel";
    });
  }
  examine("libclang", State::Absent, [&] {
    try {
      return load_libclang(python);
    } catch (const headers::Unreadable& failure) {
      throw Failure(Diag::Toolchain, failure.what(), failure.hint);
    }
  });
  examine("nvcc", State::Absent, [] {
    const Path nvcc = find_nvcc();
    return fmt::format("{} at {}", text_after(run_program({nvcc.string(), "--version"}).output, "release ", ",\n"),
                       nvcc.string());
  });
  findings.push_back({"devices", State::Found, join(present_devices(), ", ")});
  return findings;
}

}  // namespace pyxc::driver
