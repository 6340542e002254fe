// The `pyxc` program: runs the command that the arguments name, and turns its outcomes into an exit code.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "arguments.h"
#include "driver/bind.h"
#include "driver/commands.h"
#include "driver/faults.h"
#include "driver/installation.h"
#include "driver/text.h"
#include "terminal.h"

namespace pyxc::cli {
namespace {

// Moves the -X options into the driver's. False, after saying why, if one is wrong.
bool take_directives(Arguments& arguments) {
  for (std::string setting : driver::split(driver::join(arguments.directives, ","), ',')) {
    std::erase(setting, ' ');
    const size_t equals = setting.find('=');
    std::string problem = "write it as NAME=VALUE";
    if (equals != std::string::npos) {
      const auto& [name, value] =
          arguments.options.directives.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
      problem = driver::directive_problem(name, value);
    }
    if (problem.empty()) continue;
    fprintf(stderr, "pyxc: error: -X %s: %s [directive]\n", setting.c_str(), problem.c_str());
    return false;
  }
  return true;
}

ExitCode exit_code_of(const driver::Outcomes& outcomes) {
  if (std::any_of(outcomes.begin(), outcomes.end(), std::mem_fn(&driver::Outcome::has_internal_error)))
    return kInternalError;
  return std::any_of(outcomes.begin(), outcomes.end(), std::mem_fn(&driver::Outcome::failed)) ? kInputErrors : kDone;
}

ExitCode run_doctor(const driver::Options& options) {
  const std::vector<driver::Finding> findings = driver::examine_machine(options);
  print_findings(findings);
  const auto blocks = [](const driver::Finding& finding) { return finding.state == driver::Finding::State::Blocking; };
  return std::any_of(findings.begin(), findings.end(), blocks) ? kInputErrors : kDone;
}

Verbosity verbosity_of(const Arguments& arguments) {
  if (arguments.command == "check" && arguments.format == "json") return Verbosity::Silent;
  if (arguments.quiet) return Verbosity::Quiet;
  return arguments.verbose ? Verbosity::Verbose : Verbosity::Normal;
}

// Returns only if the command could not be started.
ExitCode run_exec(Arguments& arguments) {
  driver::Variables variables;
  {
    Terminal terminal(Verbosity::Normal);
    const auto prepare = arguments.command == "trace" ? driver::prepare_trace : driver::prepare_stand_in;
    const ExitCode code = exit_code_of(prepare(arguments.options, terminal.observer(), variables));
    if (code != kDone) return code;
  }
  if (arguments.command == "trace") variables.emplace_back("PYXC_TRACE", arguments.exact ? "exact" : "widen");
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> words;
  for (std::string& word : arguments.sources) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  fprintf(stderr, "pyxc: error: cannot run '%s': %s\n", words[0], strerror(errno));
  return kInputErrors;
}

ExitCode run_command(Arguments& arguments) {
  driver::Options& options = arguments.options;
  if (arguments.command == "doctor") return run_doctor(options);
  if (arguments.command == "exec" || arguments.command == "trace") return run_exec(arguments);
  if (!take_directives(arguments)) return kWrongUsage;
  options.exits_afterwards = true;
  const bool as_json = arguments.format == "json";
  Terminal terminal(verbosity_of(arguments));
  const driver::Observer observer = terminal.observer();
  driver::Outcomes outcomes;
  std::string text;
  if (arguments.command == "build") {
    outcomes = driver::build(arguments.sources, options, observer);
  } else if (arguments.command == "generate") {
    outcomes = driver::generate(arguments.sources, options, observer);
    const std::string folder = driver::quote_command({driver::full_path(options.output).string()});
    if (exit_code_of(outcomes) == kDone) terminal.say("wrote a project; install it with: pip install " + folder);
  } else if (arguments.command == "bind") {
    outcomes = driver::bind(arguments.sources.front(), options, observer, text);
  } else if (arguments.command == "translate") {
    outcomes = driver::translate_file(arguments.sources.front(), arguments.depfile, options, observer, text);
    if (arguments.quiet) text.clear();
  } else if (arguments.command == "runtime") {
    outcomes = driver::provide_runtime(arguments.printed, options, observer, text);
  } else if (arguments.command == "check") {
    outcomes = driver::check(arguments.sources, options, observer);
    if (as_json) text = driver::messages_as_json(outcomes);
  } else if (arguments.command == "annotate") {
    if (as_json && options.output.empty()) options.output = "-";
    const auto format = as_json ? driver::ReportFormat::Json : driver::ReportFormat::Html;
    outcomes = driver::annotate(arguments.sources.front(), format, options, observer, text);
  } else {
    outcomes = driver::dump(arguments.sources.front(), arguments.stage, options, observer, text);
  }
  if (fwrite(text.data(), 1, text.size(), stdout) != text.size() || fflush(stdout) != 0) {
    perror("pyxc: error: cannot write to standard output");
    return kInputErrors;
  }
  return exit_code_of(outcomes);
}

}  // namespace
}  // namespace pyxc::cli

int main(int count, char** words) {
  using namespace pyxc;
  driver::announce_crashes();
  cli::Arguments arguments;
  if (const auto code = cli::parse_arguments(count, words, driver::version(), arguments)) return *code;
  return cli::run_command(arguments);
}
