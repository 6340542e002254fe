#include "translation.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "base/limits.h"
#include "emit/emit.h"
#include "fuzzing.h"
#include "headers/reading.h"
#include "lower/lower.h"
#include "passes/pipeline.h"
#include "sema/analyse.h"
#include "sema/header_reader.h"
#include "syntax/parser.h"

namespace pyxc::fuzz {
namespace {

using Files = std::map<std::string, std::string>;

Files files_beneath(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry.path());
  }
  return files;
}

const Files& stub_files() {
  static const Files kFiles = files_beneath(PYXC_CHECKOUT "/stubs");
  return kFiles;
}

std::set<std::string> words_of_device_headers() {
  std::set<std::string> words;
  for (auto [name, text] : files_beneath(PYXC_CHECKOUT "/runtime/include/pyxc/device")) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char each) { return each != '_' && isalnum(each) == 0; }, ' ');
    std::istringstream stream(text);
    for (std::string word; stream >> word;) words.insert(word);
  }
  return words;
}

class StubLoader final : public sema::Loader, public sema::HeaderReader {
 public:
  explicit StubLoader(SourceManager& sources) : sources_(sources) {}

  std::optional<FileId> declarations;

  std::optional<FileId> find_declarations(const std::string& module) override {
    std::string stem = module;
    std::replace(stem.begin(), stem.end(), '.', '/');
    const std::optional<FileId> package = load(stem + "/__init__.pxd");
    return package ? package : load(stem + ".pxd");
  }

  std::optional<FileId> find_include(const std::string& name, FileId) override {
    return name.ends_with(".kernels") ? declarations : std::nullopt;
  }

  std::vector<FileId> primitive_stubs() override {
    std::vector<FileId> files;
    for (const char* folder : {"runtime/", "builtins/"}) {
      for (const std::string& name : names_of(folder, ".pxd")) files.push_back(*load(name));
    }
    return files;
  }

  std::vector<std::pair<std::string, FileId>> kernel_library() override {
    constexpr std::string_view kFolder = "kernels/";
    std::vector<std::pair<std::string, FileId>> files;
    for (const char* ending : {".pxd", ".py"}) {
      for (const std::string& name : names_of(kFolder, ending)) {
        std::string dotted = name.substr(kFolder.size(), name.rfind('.') - kFolder.size());
        std::replace(dotted.begin(), dotted.end(), '/', '.');
        files.emplace_back(dotted, *load(name));
      }
    }
    return files;
  }

  std::optional<FileId> find_source(const std::string&) override { return std::nullopt; }
  bool is_stub(FileId file) override { return stubs_.contains(file); }
  std::optional<std::string> ask_unicode(syntax::UnicodeQuery, const std::string& text) override { return text; }

  headers::Catalog read_header(const std::string&, const sema::HeaderRequest&) override {
    throw headers::Unreadable{"no header is read here"};
  }
  headers::Survey survey_headers(const std::string&, const std::set<std::string>&,
                                 const sema::HeaderRequest&) override {
    throw headers::Unreadable{"no header is read here"};
  }
  FileId add_derived_file(const std::string& header, FileId, std::string text) override {
    return sources_.add(header, std::move(text));
  }
  bool is_hand_written(FileId) override { return false; }

 private:
  static std::vector<std::string> names_of(std::string_view folder, std::string_view ending) {
    std::vector<std::string> names;
    for (const auto& [name, text] : stub_files()) {
      if (name.starts_with(folder) && name.ends_with(ending)) names.push_back(name);
    }
    return names;
  }

  std::optional<FileId> load(const std::string& name) {
    const auto found = stub_files().find(name);
    if (found == stub_files().end()) return std::nullopt;
    const auto [known, is_new] = loaded_.try_emplace(name);
    if (is_new) stubs_.insert(known->second = sources_.add(name, found->second));
    return known->second;
  }

  SourceManager& sources_;
  std::map<std::string, FileId> loaded_;
  std::set<FileId> stubs_;
};

void generate_code(checked::Module& checked, const SourceManager& sources, Diagnostics& diagnostics) {
  static const std::set<std::string> kDeviceNames = words_of_device_headers();
  Remarks remarks;
  ir::Module module = lower::lower_module(checked, sources, "0");
  passes::run_pipeline(module, {.verify = true, .device_names = [] { return kDeviceNames; }}, remarks, diagnostics);
  if (diagnostics.has_errors()) return;
  emit::emit_module(module);
  if (module.device_code != nullptr) emit::emit_device_code(*module.device_code);
}

}  // namespace

void translate(const Subject& subject) {
  SourceManager sources;
  Diagnostics diagnostics;
  Remarks remarks;
  StubLoader loader(sources);
  const FileId file = syntax::decode_source(subject.path, subject.source, sources, diagnostics);
  if (subject.declarations)
    loader.declarations = syntax::decode_source("input.kernels", *subject.declarations, sources, diagnostics);
  const sema::Options options{.module_name = std::filesystem::path(subject.path).stem()};
  try {
    const auto checked = sema::analyse(file, options, sources, loader, diagnostics, remarks);
    if (!diagnostics.has_errors()) generate_code(*checked, sources, diagnostics);
  } catch (const limits::Exceeded&) {
    return;
  }
  require_printable(diagnostics, sources);
}

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  require(file.good(), "a file of the checkout can be read");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace pyxc::fuzz
