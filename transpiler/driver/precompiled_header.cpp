#include "driver/precompiled_header.h"

#include "driver/digest.h"
#include "driver/runtime_library.h"

namespace pyxc::driver {

Words precompiled_header_flags(const Compiler& compiler, Language language, const Words& flags,
                               const Session& session) {
  Words key = toolchain_environment(flags);
  append(key, {compiler.identity, language == Language::C ? "c" : "c++", runtime_headers_key(session)});
  // GCC's does not refer back to the headers, so installations with the same ones can share it.
  for (const std::string& flag : flags) {
    if (compiler.is_clang || !contains(runtime_include_flags(session), flag)) key.push_back(flag);
  }
  const Path header = session.cache.entry(cache_kind::kRuntime, digest_words(key) + ".h");
  const Path compiled = header.string() + ".gch";
  Words use{"-include", header.string()};
  const auto is_ready = [&] { return Cache::has(header) && Cache::has(compiled); };
  if (is_ready()) return use;
  const FileLock lock(header.string() + ".lock");
  if (is_ready()) return use;

  Cache::write(header, "#include \"pyxc/pyxc.h\"\n");
  const ScratchFolder scratch = session.cache.scratch();
  const Path made = scratch.path() / "header.gch";
  Words command = compiler.command;
  append(command, flags);
  if (compiler.is_clang) append(command, {"-Xclang", "-fno-pch-timestamp"});
  append(command, {"-x", language == Language::C ? "c-header" : "c++-header", header.string(), "-o", made.string()});
  if (!session.run(command).succeeded) return {};
  Cache::keep(made, compiled);
  return use;
}

}  // namespace pyxc::driver
