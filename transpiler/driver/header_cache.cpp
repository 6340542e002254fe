#include "driver/header_cache.h"

#include <algorithm>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/includes.h"
#include "driver/toolchain.h"

namespace pyxc::driver {
namespace {

// Of the compiler's flags, those that change what a header says.
Words preprocessor_flags(const Words& flags, bool is_cpp) {
  Words kept;
  for (size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    if (contains({"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include"}, flag) &&
        index + 1 < flags.size()) {
      append(kept, {flag, flags[++index]});
    } else if (flag.starts_with("-std=")) {
      if ((flag.find("++") != std::string::npos) == is_cpp) kept.push_back(flag);
    } else if (contains({"-I", "-D", "-U", "-i"}, flag.substr(0, 2)) || flag.starts_with("--sysroot=") ||
               flag.starts_with("-march=") || flag.starts_with("-mavx") || flag.starts_with("-msse")) {
      kept.push_back(flag);
    }
  }
  return kept;
}

// The compiler's own headers, such as omp.h, and stddef.h for a libclang that came without its own.
headers::Settings with_compiler_headers(headers::Settings settings) {
  try {
    Words command = find_compiler(Language::C).command;
    command.emplace_back("-print-file-name=include");
    if (const std::string folder = text_after(run_program(command).output, "", "\n"); is_folder(folder))
      append(settings.flags, {"-idirafter", folder});
  } catch (const Failure&) {
    return settings;  // reading a header needs no compiler
  }
  return settings;
}

// `source` holds the #include lines; `question` is all else that the result depends on.
template <typename Result, typename Read>
Result read_through_cache(const Session& session, const std::string& source, Words question,
                          const headers::Settings& settings, Read read) {
  append(question, {source, version(), file_stamp("/proc/self/exe"), settings.is_cpp ? "c++" : "c"});
  append(question, settings.flags);
  append(question, toolchain_environment(settings.flags));
  const std::vector<Path> folders = header_folders_of(settings.flags);
  // One that was not found may be there now.
  for (const Path& found : IncludeGraph(folders).included_by(source, folders.front()))
    question.push_back(found.string());
  const Path entry = session.cache.entry(cache_kind::kHeaders, digest_words(question));
  if (!session.options.force) {
    const std::string bytes = Cache::read(entry).value_or("");
    const size_t end = std::min(bytes.find('\n'), bytes.size());
    Result cached;
    if (end < bytes.size() && decode(std::string_view(bytes).substr(end + 1), cached) &&
        digest_of_reads(cached.files, folders) == bytes.substr(0, end))
      return cached;
  }
  load_libclang(session.python);
  const auto started = std::filesystem::file_time_type::clock::now();
  Result result = read(with_compiler_headers(settings));
  const std::string contents = digest_of_reads(result.files, folders);
  const bool was_edited = std::any_of(result.files.begin(), result.files.end(), [&](const std::string& path) {
    std::error_code absent;
    return std::filesystem::last_write_time(path, absent) > started;
  });
  if (!was_edited) Cache::write(entry, contents + "\n" + encode(result));
  return result;
}

}  // namespace

std::string load_libclang(const PythonTarget& python) {
  Words from_pip;
  for (const Path& folder : python.search_path) from_pip.push_back((folder / "clang/native/libclang.so").string());
  return headers::load_libclang(from_pip);
}

CachedHeaders::CachedHeaders(const Path& source_folder, std::vector<Path> user_folders, const Session& session,
                             SourceManager& sources)
    : header_folders_(std::move(user_folders)), header_session_(session), header_sources_(sources) {
  header_folders_.insert(header_folders_.begin(), source_folder);
  for (Path& folder : header_folders_) folder = full_path(folder / ".");
}

headers::Settings CachedHeaders::settings_for(const sema::HeaderRequest& request) const {
  const auto setting = [&](const char* name) {
    const auto found = request.build_settings.find(name);
    return found == request.build_settings.end() ? Words() : found->second;
  };
  const PythonTarget& python = header_session_.python;
  std::vector<Path> folders = header_folders_;
  for (const std::string& folder : setting("include_dirs")) {
    for (const Path& start : {header_folders_[0], header_folders_[1], full_path("."), header_folders_[1] / ".."})
      folders.push_back(start / folder);
  }
  for (const FileId asker : request.askers)
    folders.push_back(full_path(header_sources_.file(asker).path).parent_path());
  folders.insert(folders.end(), python.include_folders.begin(), python.include_folders.end());
  if (const std::optional<Path> numpy = find_numpy_headers(python)) folders.push_back(*numpy);

  headers::Settings settings{.is_cpp = request.is_cpp};
  for (const Path& folder : folders) {
    const std::string flag = "-I" + full_path(folder).string();
    if (!contains(settings.flags, flag) && (is_folder(folder) || settings.flags.empty()))
      settings.flags.push_back(flag);
  }
  if (!header_session_.options.debug) settings.flags.emplace_back("-DNDEBUG");
  append(settings.flags, setting("define_macros"), "-D");
  append(settings.flags, header_session_.options.macros, "-D");
  append(settings.flags, setting("undef_macros"), "-U");
  append(settings.flags, preprocessor_flags(setting("extra_compile_args"), request.is_cpp));
  append(settings.flags,
         preprocessor_flags(environment_compile_flags(request.is_cpp ? Language::Cpp : Language::C), request.is_cpp));
  return settings;
}

headers::Catalog CachedHeaders::read_header(const std::string& header, const sema::HeaderRequest& request) {
  return read_through_cache<headers::Catalog>(
      header_session_, headers::include_line(header), {"catalog"}, settings_for(request),
      [&](const headers::Settings& settings) { return headers::read_catalog(header, settings); });
}

headers::Survey CachedHeaders::survey_headers(const std::string& source, const std::set<std::string>& names,
                                              const sema::HeaderRequest& request) {
  return read_through_cache<headers::Survey>(
      header_session_, source, Words(names.begin(), names.end()), settings_for(request),
      [&](const headers::Settings& settings) { return headers::take_survey(source, names, settings); });
}

FileId CachedHeaders::add_derived_file(const std::string& header, FileId asker, std::string text) {
  const Path folder = Path(header_sources_.file(asker).path).parent_path();
  const std::string name = fmt::format("<{}>.pxd", Path(header).filename().string());
  return *derived_.insert(header_sources_.add((folder / name).string(), std::move(text))).first;
}

bool CachedHeaders::is_hand_written(FileId file) {
  const SourceFile& source = header_sources_.file(file);
  const Path path = std::filesystem::weakly_canonical(full_path(source.path));
  return !derived_.contains(file) && !is_beneath(path, header_session_.installation.stubs) &&
         path.string().find("-packages/") == std::string::npos;
}

}  // namespace pyxc::driver
