#include "driver/translation.h"

#include <cctype>

#include "advice/observations.h"
#include "driver/device_headers.h"
#include "driver/faults.h"
#include "driver/interaction.h"
#include "driver/loader.h"
#include "emit/emit.h"
#include "ir/printer.h"
#include "lower/lower.h"
#include "passes/pipeline.h"
#include "sema/pyi/pyi.h"
#include "syntax/dump.h"
#include "syntax/parser.h"

namespace pyxc::driver {
namespace {

std::vector<Path> user_folders_of(const Input& input, const Options& options) {
  // Relative where the source's path is, so that diagnostics spell each file as the user would.
  const Path root = input.source.is_absolute() ? input.root : input.root.lexically_relative(full_path("."));
  std::vector<Path> folders{root == "." ? Path() : root};
  folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
  return folders;
}

std::string syntax_tree_of(Translation& translation, FileLoader& loader, const Options& options) {
  syntax::ParseOptions parsing = parse_options_of(translation.input, options);
  parsing.resolve_include = [&](const std::string& name, Loc from) { return loader.find_include(name, from.file); };
  parsing.ask_unicode = [&](syntax::UnicodeQuery query, const std::string& text) {
    return loader.ask_unicode(query, text);
  };
  syntax::Tree tree;
  return syntax::dump(
      syntax::parse_module(translation.file, parsing, translation.sources, tree, translation.diagnostics));
}

void analyse_module(Translation& translation, FileLoader& loader, const Session& session) {
  const Input& input = translation.input;
  sema::Options options{.module_name = input.module,
                        .is_package = input.is_package,
                        .directives = session.options.directives,
                        .cplus = session.options.cplus,
                        .strict = session.options.strict,
                        .python_minor = session.python.minor};
  if (const Path declarations = Path(input.source).replace_extension(".pxd"); is_file(declarations)) {
    options.own_declarations = loader.load(declarations);
  }
  translation.checked =
      sema::analyse(translation.file, options, translation.sources, loader, translation.diagnostics,
                    translation.remarks, session.options.type_stubs ? &translation.type_stub : nullptr);
  translation.public_names = loader.public_names;
  for (FileId file = 0; file < translation.sources.size(); ++file) {
    if (!loader.is_stub(file)) translation.user_files.push_back(file);
  }
}

void emit_code(Translation& translation, const Options& options) {
  emit::Options emitting{.debug = options.debug || options.line_tables};
  for (FileId file = 0; emitting.debug && file < translation.sources.size(); ++file) {
    emitting.source_paths.push_back(full_path(translation.sources.file(file).path).string());
  }
  emit::Output output = emit::emit_module(*translation.ir, emitting);
  translation.code = std::move(output.text);
  for (const emit::Origin& origin : output.origins) translation.origins.push_back(origin.loc);
  if (translation.ir->device_code == nullptr) return;
  output = emit::emit_device_code(*translation.ir->device_code);
  translation.device_code = std::move(output.text);
  for (const emit::Origin& origin : output.origins) translation.device_origins.push_back(origin.loc);
}

void run_stages(Translation& translation, const Session& session, Stage last) {
  const Options& options = session.options;
  const Diagnostics& diagnostics = translation.diagnostics;
  FileLoader loader(translation.input.source.parent_path(), user_folders_of(translation.input, options), session,
                    translation.sources, translation.diagnostics);
  translation.file = loader.load(translation.input.source, translation.trial_text);
  if (last == Stage::Parsed) {
    translation.syntax_tree = syntax_tree_of(translation, loader, options);
    return;
  }
  analyse_module(translation, loader, session);
  if (diagnostics.has_errors()) return;

  translation.ir =
      std::make_shared<ir::Module>(lower::lower_module(*translation.checked, translation.sources, version()));
  if (last == Stage::Lowered) return;
  if (options.annotate) {
    translation.python_calls = python_calls_by_line(*translation.ir, translation.file,
                                                    translation.sources.file(translation.file).line_starts.size());
  }

  passes::Options optimising{.verify = !environment_variable("PYXC_VERIFY").empty(),
                             .cpu = options.cpu == Cpu::Native ? passes::Cpu::Native : passes::Cpu::Portable,
                             .debug = options.debug,
                             .yields_gil = !translation.checked->annotations_declare_types,
                             .device_names = [&] { return device_names(session); }};
  if (options.annotate || !options.without_objects.empty()) {
    optimising.dump = [&](std::string_view pass, const ir::Module& module) {
      if (pass != "poll_signals") return;
      translation.observations = std::make_shared<advice::Observations>(advice::observe(*translation.checked, module));
    };
  }
  passes::run_pipeline(*translation.ir, optimising, translation.remarks, translation.diagnostics);
  if (diagnostics.has_errors()) return;
  if (last == Stage::Emitted) emit_code(translation, options);
}

}  // namespace

syntax::ParseOptions parse_options_of(const Input& input, const Options& options) {
  syntax::ParseOptions parsing{.cython = input.source.extension() == ".pyx"};
  for (const auto& [name, value] : options.directives) {
    if (name == "language_level") parsing.language_level = value == "2" ? 2 : 3;
  }
  return parsing;
}

bool translate(Translation& translation, const Session& session, Stage last) {
  with_faults_located(translation.sources, translation.diagnostics, [&] { run_stages(translation, session, last); });
  return !translation.diagnostics.has_errors();
}

std::string as_text(const Translation& translation, Stage last) {
  if (last == Stage::Parsed) return translation.syntax_tree;
  if (last != Stage::Emitted) return ir::print(*translation.ir);
  return translation.code + (translation.device_code.empty() ? "" : "\n// ---- On devices\n" + translation.device_code);
}

Loc locate_word(const Translation& translation, std::string_view text) {
  const auto is_letter = [](unsigned char each) { return each == '_' || std::isalnum(each) != 0; };
  Loc in_comment;
  for (const FileId id : translation.user_files) {
    const SourceFile& file = translation.sources.file(id);
    for (uint32_t number = 1; number <= file.line_starts.size(); ++number) {
      const std::string_view line = file.line(number);
      for (size_t at = line.find(text); at != std::string_view::npos; at = line.find(text, at + 1)) {
        const size_t end = at + text.size();
        if ((at > 0 && is_letter(line[at - 1])) || (end < line.size() && is_letter(line[end]))) continue;
        const Loc loc{id, number, static_cast<uint32_t>(at + 1)};
        if (line.find('#') > at || line.find("distutils:") < at) return loc;
        if (!in_comment.known()) in_comment = loc;
      }
    }
  }
  return in_comment;
}

}  // namespace pyxc::driver
