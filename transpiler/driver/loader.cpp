#include "driver/loader.h"

#include <algorithm>

#include "base/whereabouts.h"
#include "driver/inputs.h"

namespace pyxc::driver {

FileLoader::FileLoader(const Path& source_folder, std::vector<Path> user_folders, const Session& session,
                       SourceManager& sources, Diagnostics& diagnostics)
    : CachedHeaders(source_folder, user_folders, session, sources),
      session_(session),
      stubs_(session.installation.stubs),
      search_path_(std::move(user_folders)),
      sources_(sources),
      diagnostics_(diagnostics) {
  // Inside a package a sibling must not hide a top-level module of the same name, such as `numpy`.
  const bool in_package = is_package_folder(source_folder);
  if (!in_package) search_path_.insert(search_path_.begin(), source_folder);
  search_path_.push_back(stubs_);
  search_path_.insert(search_path_.end(), session.python.search_path.begin(), session.python.search_path.end());
  if (in_package) search_path_.push_back(source_folder);
}

FileId FileLoader::load(const Path& path, const std::optional<std::string>& text) {
  const Path identity = std::filesystem::weakly_canonical(full_path(path));
  if (const auto known = loaded_.find(identity); known != loaded_.end()) return known->second;
  const FileId file = text ? sources_.add(path.string(), *text)
                           : syntax::decode_source(path.string(), read_file(path), sources_, diagnostics_);
  is_stub_[file] = is_beneath(identity, stubs_);
  if (file < Whereabouts::kMostFiles) whereabouts.is_stub[file] = is_stub_[file];
  return loaded_[identity] = file;
}

std::optional<FileId> FileLoader::find_declarations(const std::string& module) {
  std::string relative = module;
  std::replace(relative.begin(), relative.end(), '.', '/');
  if (relative.empty() || relative[0] == '/') return std::nullopt;
  for (const Path& folder : search_path_) {
    // A package may ship declarations for Cython 3 beside those for older versions, as NumPy does.
    for (const char* ending : {"/__init__.cython-30.pxd", "/__init__.pxd", ".cython-30.pxd", ".pxd"}) {
      if (const Path path = folder / (relative + ending); is_file(path)) return load(path);
    }
  }
  return std::nullopt;
}

std::optional<FileId> FileLoader::find_include(const std::string& name, FileId from) {
  if (const Path beside = Path(sources_.file(from).path).parent_path() / name; is_file(beside)) return load(beside);
  for (const Path& folder : search_path_) {
    if (is_file(folder / name)) return load(folder / name);
  }
  return std::nullopt;
}

std::vector<FileId> FileLoader::primitive_stubs() {
  std::vector<FileId> files;
  for (const char* folder : {"runtime", "builtins"}) {
    for (const Path& path : files_beneath(stubs_ / folder, ".pxd")) files.push_back(load(path));
  }
  return files;
}

std::optional<FileId> FileLoader::find_source(const std::string& module) {
  std::string relative = module;
  std::replace(relative.begin(), relative.end(), '.', '/');
  if (relative.empty() || relative[0] == '/') return std::nullopt;
  for (const Path& folder : search_path_) {
    for (const char* ending : {"/__init__.py", ".py"}) {
      if (const Path path = folder / (relative + ending); folder != stubs_ && is_file(path)) return load(path);
    }
  }
  return std::nullopt;
}

std::vector<std::pair<std::string, FileId>> FileLoader::kernel_library() {
  std::vector<std::pair<std::string, FileId>> files;
  for (const char* ending : {".pxd", ".py"}) {
    for (const Path& path : files_beneath(stubs_ / "kernels", ending)) {
      std::string name = path.lexically_relative(stubs_ / "kernels").replace_extension().string();
      std::replace(name.begin(), name.end(), '/', '.');
      files.emplace_back(name, load(path));
    }
  }
  return files;
}

bool FileLoader::is_stub(FileId file) { return is_stub_[file]; }

std::optional<std::string> FileLoader::ask_unicode(syntax::UnicodeQuery query, const std::string& text) {
  const bool is_name = query == syntax::UnicodeQuery::CharacterNamed;
  return (is_name ? find_named_character : normalise_identifier)(text, session_.python, session_.cache);
}

}  // namespace pyxc::driver
