#include "driver/host_build.h"

#include "driver/numba_interface.h"

namespace pyxc::driver {
namespace {

// The index of the archive names this function.
constexpr std::string_view kRuntimeArchiveMark = "pyxc_module_define";

std::string as_rule_word(const Path& path) {
  std::string word;
  for (const char each : path.string()) {
    if (each == ' ' || each == '#') word += '\\';
    if (each == '$') word += '$';
    word += each;
  }
  return word;
}

}  // namespace

Words host_compile_flags(const Session& session) {
  Words flags = code_flags();
  std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-O"); });
  flags.push_back("-I" + (session.installation.runtime / "include").string());
  return flags;
}

Words openmp_if_needed(const Session& session, const Compiler& compiler) {
  Words command = compiler.command;
  command.emplace_back("-print-file-name=libgomp.so");
  const Finished found = session.run(command);
  if (!found.succeeded || !found.output.starts_with('/')) return {};
  // One word, because build systems reorder and merge the words that they take for libraries.
  return {"-Wl,--push-state,--as-needed,-lgomp,--pop-state"};
}

Words host_link_flags(const Session& session) {
  Words flags = module_link_flags();
  append(flags, openmp_if_needed(session, find_compiler(Language::C)));
  flags.emplace_back("-lm");
  return flags;
}

void export_runtime_library(const Session& session, const Path& output) {
  refuse_foreign_file(output, kRuntimeArchiveMark);
  write_file(output, read_file(runtime_library_with(session, all_groups())));
}

std::string dependency_rule(const Translation& translation, const Path& target) {
  std::string rule = as_rule_word(target) + ":";
  for (const FileId file : translation.user_files) {
    // The declarations that were derived from a header are in no file.
    const Path path = full_path(translation.sources.file(file).path);
    if (is_file(path)) rule += " " + as_rule_word(path);
  }
  return rule + "\n";
}

}  // namespace pyxc::driver
