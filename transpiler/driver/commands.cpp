#include "driver/commands.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <set>

#include "driver/cache_trimming.h"
#include "driver/device_images.h"
#include "driver/failure.h"
#include "driver/host_build.h"
#include "driver/native_build.h"
#include "driver/numba_interface.h"
#include "driver/project.h"
#include "driver/public_headers.h"
#include "driver/report_files.h"
#include "driver/reporting.h"
#include "driver/stand_in.h"
#include "driver/workers.h"
#include "report/json_text.h"
#include "report/report.h"
#include "sema/directives.h"
#include "sema/pyi/pyi.h"

namespace pyxc::driver {
namespace {

// Every module holds the name of this attribute, stripped or not.
constexpr std::string_view kModuleMark = "__pyxc_version__";

Translation* volatile left_to_exit = nullptr;  // so that a leak checker finds it

Message make_message(const Diagnostic& diagnostic, const SourceManager& sources, const std::string& source) {
  Message message{diagnostic.severity == Severity::Error, std::string(diagnostic_name(diagnostic.code)), source};
  if (const Loc loc = diagnostic.loc; loc.known()) {
    message.file = sources.file(loc.file).path;
    message.line = loc.line;
    message.column = report::character_column(sources, loc);
  }
  message.message = diagnostic.message;
  message.hint = diagnostic.hint;
  message.rendered = render(diagnostic, sources);
  return message;
}

// Runs `work`, and gives whatever stops it as a diagnostic.
std::optional<Diagnostic> attempt(const std::string& source, const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Failure& failure) {
    return failure.diagnostic();
  } catch (const std::filesystem::filesystem_error& error) {
    return Failure(Diag::Output, fmt::format("cannot use '{}': {}", error.path1().string(), error.code().message()))
        .diagnostic();
  } catch (const std::exception& error) {
    return Failure(Diag::Internal,
                   fmt::format("internal error{}: {}", source.empty() ? "" : " on '" + source + "'", error.what()),
                   kOwnFaultHint)
        .diagnostic();
  }
}

// One run of a command: its session, its modules and their outcomes.
class Command {
 public:
  Command(const Sources& sources, const Options& options, const Observer& observer) : observer_(observer) {
    for (const std::string& source : sources) {
      step(source, [&] {
        for (Input& input : find_inputs(source)) {
          if (!options.module_name.empty()) rename_module(input, options.module_name);
          add_input(std::move(input));
        }
      });
    }
    if (inputs_.empty()) return;
    step({}, [&] { session_.emplace(options, observer); });
  }

  bool can_run() const { return session_.has_value(); }
  const Session& session() const { return *session_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  const Outcomes& outcomes() const { return outcomes_; }
  bool failed() const { return std::any_of(outcomes_.begin(), outcomes_.end(), std::mem_fn(&Outcome::failed)); }

  // Work that belongs to no one module. False if it failed.
  bool step(const std::string& source, const std::function<void()>& work) {
    const std::optional<Diagnostic> fault = attempt(source, work);
    if (!fault) return true;
    add_outcome({.source = source, .messages = {make_message(*fault, {}, source)}});
    return false;
  }

  void add_outcome(Outcome outcome) {
    outcomes_.push_back(std::move(outcome));
    if (observer_.finished) observer_.finished(outcomes_.back());
  }

  // Translates each module up to `last`, and then gives `finish` those that had no errors.
  void for_each_module(Stage last, const std::function<void(Translation&, Outcome&)>& finish) {
    if (!can_run()) return;
    const size_t first = outcomes_.size();
    outcomes_.resize(first + inputs_.size());
    std::atomic<size_t> done = 0;
    for_each_index(inputs_.size(), session_->options.jobs, [&](size_t index) {
      std::unique_ptr<Translation> owned(new Translation{inputs_[index]});
      Translation& translation = *owned;
      Outcome& outcome = outcomes_[first + index];
      outcome.source = translation.input.source.string();
      outcome.module = translation.input.module;
      session_->report_progress(outcome.source, done, inputs_.size());
      const std::optional<Diagnostic> fault = attempt(outcome.source, [&] {
        if (translate(translation, *session_, last)) finish(translation, outcome);
      });
      std::vector<Diagnostic> diagnostics(translation.diagnostics.all().begin(), translation.diagnostics.all().end());
      std::stable_sort(diagnostics.begin(), diagnostics.end(),
                       [](const auto& a, const auto& b) { return a.loc < b.loc; });
      if (fault) diagnostics.push_back(*fault);
      for (const Diagnostic& each : diagnostics)
        outcome.messages.push_back(make_message(each, translation.sources, outcome.source));
      ++done;
      session_->report_finished(outcome);
      // Taking its trees apart would add a tenth to the time.
      if (session_->options.exits_afterwards && index + 1 == inputs_.size()) left_to_exit = owned.release();
    });
  }

  // Fails if two modules would go to the same place.
  bool require_distinct(const std::function<std::string(const Input&)>& place_of) {
    return can_run() && step({}, [&] {
             std::map<std::string, const Input*> places;
             for (const Input& input : inputs_) {
               const auto [earlier, is_new] = places.emplace(place_of(input), &input);
               if (is_new) continue;
               throw Failure(Diag::Output,
                             fmt::format("'{}' and '{}' would both become '{}'", earlier->second->source.string(),
                                         input.source.string(), earlier->first),
                             "rename one of them, or build them separately");
             }
           });
  }

  bool require_one_module(const char* hint = "name one file") {
    return can_run() && step({}, [&] {
             if (inputs_.size() > 1) {
               throw Failure(Diag::Output, "this command takes one module, and the folder holds several", hint);
             }
           });
  }

 private:
  void add_input(Input input) {
    if (seen_.insert(full_path(input.source).string()).second) inputs_.push_back(std::move(input));
  }

  const Observer& observer_;
  std::optional<Session> session_;
  std::set<std::string> seen_;
  std::vector<Input> inputs_;
  Outcomes outcomes_;
};

Path output_path(const Input& input, const Options& options, const std::string& suffix) {
  const Path stem =
      options.output.empty() ? Path(input.source).replace_extension() : options.output / input.destination;
  return Path(stem.string() + suffix).lexically_normal();
}

// The reports of a command, each in the place of its module. Those of a folder's several modules get an index.
class CommandReports {
 public:
  CommandReports(Command& command, const Sources& sources, ReportFormat format) : command_(command), format_(format) {
    if (!command.can_run() || !command.step({}, [&] { files_.emplace(command.session(), format); })) return;
    if (format != ReportFormat::Html || command.inputs().size() < 2 || sources.size() != 1) return;
    std::vector<Path> pages;
    for (const Input& input : command.inputs()) pages.push_back(path_for(input));
    const std::string& output = command.session().options.output;
    files_->plan_index(output.empty() ? sources.front() : output, pages);
  }

  bool can_run() const { return files_.has_value(); }
  ReportFiles& files() { return *files_; }
  Path path_for(const Input& input) const {
    return output_path(input, command_.session().options, format_ == ReportFormat::Html ? ".html" : ".json");
  }

  void finish() {
    if (const auto warning = files_->unused_profile())
      command_.add_outcome({.messages = {make_message(*warning, {}, {})}});
    Path index;
    command_.step({}, [&] { index = files_->write_index(); });
    if (!index.empty()) command_.add_outcome({.output = index.string()});
  }

 private:
  Command& command_;
  ReportFormat format_;
  std::optional<ReportFiles> files_;
};

void write_type_stub(const Translation& translation, const Path& path) {
  refuse_foreign_file(path, sema::pyi::kMark);
  if (try_read_file(path) != translation.type_stub) write_file(path, translation.type_stub);
}

}  // namespace

bool Outcome::failed() const { return std::any_of(messages.begin(), messages.end(), std::mem_fn(&Message::is_error)); }

bool Outcome::has_internal_error() const {
  return std::any_of(messages.begin(), messages.end(),
                     [](const Message& each) { return each.name == diagnostic_name(Diag::Internal); });
}

Outcomes build(const Sources& sources, const Options& options, const Observer& observer) {
  Command command(sources, options, observer);
  const auto module_path = [&](const Input& input) {
    return output_path(input, options, command.session().python.extension_suffix).string();
  };
  if (!command.require_distinct(module_path)) return command.outcomes();
  CommandReports reports(command, sources, ReportFormat::Html);
  if (!reports.can_run()) return command.outcomes();
  command.for_each_module(Stage::Emitted, [&](Translation& translation, Outcome& outcome) {
    const std::string path = module_path(translation.input);
    refuse_foreign_file(path, kModuleMark);
    if (options.annotate) reports.files().write(translation, reports.path_for(translation.input));
    if (options.type_stubs) write_type_stub(translation, output_path(translation.input, options, ".pyi"));
    Recipe recipe = make_recipe(translation, options);
    if (write_public_headers(translation, output_path(translation.input, options, "")))
      recipe.include_folders.push_back(full_path(path).parent_path().string());
    append(recipe.sources, device_image_sources(translation, command.session()));
    const NativeModule module = build_native(translation, recipe, command.session());
    if (options.force || try_read_file(path) != module.image) write_file(path, module.image, Permissions::Executable);
    outcome.output = path;
    outcome.from_cache = module.from_cache;
  });
  reports.finish();
  command.step({}, [&] { trim_cache(command.session().cache); });
  return command.outcomes();
}

Outcomes generate(const Sources& sources, const Options& options, const Observer& observer) {
  Command command(sources, options, observer);
  if (!command.require_distinct([](const Input& input) { return input.module; })) return command.outcomes();
  Project project(command.session());
  command.for_each_module(Stage::Emitted, [&](Translation& translation, Outcome&) {
    project.add(translation, make_recipe(translation, options));
  });
  if (!command.failed()) command.step({}, [&] { project.write(options.output); });
  return command.outcomes();
}

Outcomes check(const Sources& sources, const Options& options, const Observer& observer) {
  Command command(sources, options, observer);
  std::mutex finding;
  Words guarded;
  command.for_each_module(Stage::Optimised, [&](Translation& translation, Outcome&) {
    make_recipe(translation, options);
    const Words found = forbid_objects_in_loops(translation, options);
    const std::lock_guard lock(finding);
    append(guarded, found);
  });
  // Otherwise a function that is renamed would go unguarded.
  for (const std::string& name : command.failed() ? Words() : options.without_objects) {
    command.step({}, [&] {
      if (contains(guarded, name)) return;
      throw Failure(Diag::Undeclared, fmt::format("no compiled function is named '{}'", name),
                    "write a method as Class.method; the module's name may come first");
    });
  }
  return command.outcomes();
}

Outcomes annotate(const std::string& source, ReportFormat format, const Options& given, const Observer& observer,
                  std::string& text) {
  Options options = given;
  options.annotate = true;
  Command command({source}, options, observer);
  const Path output = options.output;
  const bool names_file =
      output == "-" ||
      (!output.empty() && !is_folder(output) &&
       (command.inputs().size() == 1 || output.extension() == ".html" || output.extension() == ".json"));
  if (names_file && !command.require_one_module("name one file, or give -o a folder for the reports"))
    return command.outcomes();
  CommandReports reports(command, {source}, format);
  if (!reports.can_run()) return command.outcomes();
  command.for_each_module(Stage::Emitted, [&](Translation& translation, Outcome& outcome) {
    if (output == "-") {
      text = reports.files().text_of(translation);
      return;
    }
    const Path path = names_file ? output : reports.path_for(translation.input);
    reports.files().write(translation, path);
    outcome.output = path.string();
  });
  reports.finish();
  return command.outcomes();
}

Outcomes dump(const std::string& source, const std::string& stage, const Options& options, const Observer& observer,
              std::string& text) {
  Command command({source}, options, observer);
  if (!command.require_one_module()) return command.outcomes();
  const std::map<std::string, Stage> stages{
      {"ast", Stage::Parsed}, {"lowered", Stage::Lowered}, {"final", Stage::Optimised}, {"code", Stage::Emitted}};
  const Stage last = stages.at(stage);
  command.for_each_module(last, [&](Translation& translation, Outcome&) { text = as_text(translation, last); });
  return command.outcomes();
}

Outcomes translate_file(const std::string& source, const std::string& depfile, const Options& options,
                        const Observer& observer, std::string& text) {
  Command command({source}, options, observer);
  if (!command.require_one_module()) return command.outcomes();
  command.for_each_module(Stage::Emitted, [&](Translation& translation, Outcome&) {
    if (!options.devices.empty()) {
      throw Failure(Diag::Unsupported, "`translate` writes one file, which holds no code for devices",
                    "use `pyxc generate` or `pyxc build` with --target");
    }
    text = write_translation(translation, options, options.output);
    if (options.type_stubs)
      write_type_stub(translation,
                      Path(options.output).replace_filename(translation.input.source.stem().string() + ".pyi"));
    if (!depfile.empty()) write_file(depfile, dependency_rule(translation, options.output));
  });
  return command.outcomes();
}

Outcomes provide_runtime(const std::string& wanted, const Options& options, const Observer& observer,
                         std::string& text) {
  Command command({}, options, observer);
  command.step({}, [&] {
    const Session session(options, observer);
    if (!options.output.empty()) export_runtime_library(session, options.output);
    if (wanted == "cflags") text = join(host_compile_flags(session), "\n") + "\n";
    if (wanted == "ldflags") text = join(host_link_flags(session), "\n") + "\n";
    if (wanted == "library") text = runtime_library_with(session, all_groups()).string() + "\n";
  });
  return command.outcomes();
}

Outcomes prepare_stand_in(const Options& options, const Observer& observer, Variables& variables) {
  Command command({}, options, observer);
  command.step({}, [&] {
    const Session session(options, observer);
    variables = stand_in_environment(session);
    trim_cache(session.cache);
  });
  return command.outcomes();
}

Outcomes prepare_trace(const Options& options, const Observer& observer, Variables& variables) {
  Command command({}, options, observer);
  command.step({}, [&] {
    const Session session(options, observer);
    runtime_library_with(session, {"numba"});  // now, so that its progress and any fault of the toolchain are shown
    variables = first_call_environment(session);
  });
  return command.outcomes();
}

std::string messages_as_json(const Outcomes& outcomes) {
  using report::json_string;
  Words items;
  for (const Outcome& outcome : outcomes) {
    for (const Message& each : outcome.messages) {
      items.push_back(fmt::format(
          R"({{"severity": "{}", "name": {}, "file": {}, "line": {}, "column": {}, "message": {}, "hint": {}}})",
          each.is_error ? "error" : "warning", json_string(each.name), json_string(each.file), each.line, each.column,
          json_string(each.message), json_string(each.hint)));
    }
  }
  return fmt::format("{{\"version\": 1, \"diagnostics\": {}}}\n", report::json_rows(items));
}

std::string directive_problem(const std::string& name, const std::string& value) {
  return sema::Directives().set(name, value);
}

}  // namespace pyxc::driver
