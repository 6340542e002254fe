#include "arguments.h"

#include <CLI/CLI.hpp>

namespace pyxc::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  pyxc build module.pyx          then `import module`
  pyxc build package/ -o out     every module of a package
  pyxc annotate module.pyx       writes module.html
  pyxc generate module.pyx -o project && pip install ./project
  pyxc trace -- pytest           writes the types of Numba kernels beside their sources
  pyxc exec -- pip install --no-build-isolation .

Exit codes: 0 done, 1 errors in the input, 2 wrong usage, 3 a fault in pyxc.
Run `pyxc COMMAND --help` for a command's options.)";

constexpr const char* kEnvironment = R"(Environment:
  CC, CXX, AR                            the compilers and the archiver
  CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS    flags, given after pyxc's own
  PYXC_PYTHON                            the default for --python
  PYXC_CACHE_DIR                         the cache (default ~/.cache/pyxc))";

// Each use takes one value, so that `-I include module.pyx` leaves the source alone.
CLI::Option* add_repeatable(CLI::App& command, const char* flag, std::vector<std::string>& values, const char* type,
                            const char* help) {
  return command.add_option(flag, values, help)->option_text(type)->allow_extra_args(false);
}

void add_python(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--python", arguments.options.python,
                  "The Python to build for (default: the one that pyxc is installed in)")
      ->option_text("PATH");
}

CLI::App& add_compiling_command(CLI::App& app, const char* name, const char* help, Arguments& arguments,
                                bool takes_many) {
  CLI::App& command = *app.add_subcommand(name, help);
  driver::Options& options = arguments.options;
  CLI::Option* sources = command.add_option(
      "SOURCE", arguments.sources, takes_many ? ".pyx or .py files, or folders of them" : "A .pyx or .py file");
  sources->required()->option_text(takes_many ? "..." : " ");
  if (!takes_many) sources->expected(1);
  add_repeatable(command, "-I", options.include_folders, "DIR",
                 "Look here for .pxd files, included files and C headers");
  add_repeatable(command, "-L", options.library_folders, "DIR",
                 "Look here for libraries, when linking and when importing");
  add_repeatable(command, "-l", options.libraries, "NAME", "Link this library");
  add_repeatable(command, "-D", options.macros, "NAME[=VALUE]", "Define a C macro");
  add_repeatable(command, "-X", arguments.directives, "NAME=VALUE",
                 "Set directives, as in -X boundscheck=False,cdivision=True");
  const auto define = [&](const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw CLI::ValidationError("write it as NAME=VALUE");
    options.directives.emplace_back("compile_time_env." + setting.substr(0, equals), setting.substr(equals + 1));
  };
  command.add_option("-E", "Give a compile-time name a Python literal, as DEF does")
      ->option_text("NAME=VALUE")
      ->expected(1)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each(define);
  CLI::Option* level_two = command.add_flag_callback(
      "-2", [&] { options.directives.emplace_back("language_level", "2"); }, "Read the source as Python 2");
  command
      .add_flag_callback(
          "-3", [&] { options.directives.emplace_back("language_level", "3"); },
          "Read the source as Python 3 (the default)")
      ->excludes(level_two)
      ->option_text(" ");
  level_two->option_text(" ");
  command.add_flag("--cplus", options.cplus, "Compile as C++, and link its standard library");
  command.add_flag("--strict", options.strict, "Make it an error for a kernel to fall back to Python objects");
  command.add_flag("--debug", options.debug, "Do not optimise, and let a debugger show the source's lines");
  command.add_flag("--line-tables", options.line_tables,
                   "Optimise as usual, and let a profiler name the source's lines");
  command
      .add_option_function<std::string>(
          "--cpu",
          [&](const std::string& cpu) { options.cpu = cpu == "native" ? driver::Cpu::Native : driver::Cpu::Portable; },
          "native modules run only on CPUs like this one (default: portable)")
      ->check(CLI::IsMember({"portable", "native"}))
      ->option_text("portable|native");
  add_repeatable(command, "--target", options.devices, "DEVICE", "Also build kernels for cuda, opencl or emulator")
      ->check(CLI::IsMember({"cuda", "opencl", "emulator"}));
  add_python(command, arguments);
  command.add_option("-j,--jobs", options.jobs, "Work on this many files at once (default: one for each core)")
      ->check(CLI::Range(1, 4096))
      ->option_text("N");
  command.add_flag("--force", options.force, "Compile again even if the module is in the cache");
  CLI::Option* quiet = command.add_flag("-q,--quiet", arguments.quiet, "Print only errors and warnings");
  command.add_flag("-v,--verbose", arguments.verbose, "Print each command that is run, and its output")
      ->excludes(quiet)
      ->option_text(" ");
  quiet->option_text(" ");
  return command;
}

void add_commands(CLI::App& app, Arguments& arguments) {
  std::string& output = arguments.options.output;
  CLI::App& build =
      add_compiling_command(app, "build", "Compile sources into importable extension modules", arguments, true);
  build.add_option("-o,--output", output, "Put the modules here (default: beside each source)")->option_text("DIR");
  build.add_flag("-a,--annotate", arguments.options.annotate, "Also write each module's report, as NAME.html");
  build.add_flag("--pyi", arguments.options.type_stubs, "Also write each module's type stub, as NAME.pyi");
  build.footer(kEnvironment);

  add_compiling_command(app, "generate", "Write a project that `pip install` builds without pyxc", arguments, true)
      .add_option("-o,--output", output, "The project's folder (required)")
      ->option_text("DIR")
      ->required();

  CLI::App& check =
      add_compiling_command(app, "check", "Report errors and warnings, and write nothing", arguments, true);
  add_repeatable(check, "--no-objects-in", arguments.options.without_objects, "FUNCTION",
                 "Make it an error for a loop of this function to use Python objects");
  check.add_option("--format", arguments.format, "json prints one object on standard output")
      ->check(CLI::IsMember({"text", "json"}))
      ->option_text("text|json");

  CLI::App& annotate =
      add_compiling_command(app, "annotate", "Show what each line costs, and what to change", arguments, false);
  annotate.get_option("SOURCE")->description("A .pyx or .py file, or a folder of them");
  annotate
      .add_option("-o,--output", output, "The report, a folder for several, or - (default: NAME.html; for JSON, -)")
      ->option_text("PATH");
  annotate
      .add_option("--profile", arguments.options.profile, "Show measured time, from py-spy's raw format or perf script")
      ->option_text("FILE");
  annotate.add_option("--format", arguments.format, "The kind of report (default: html)")
      ->check(CLI::IsMember({"html", "json"}))
      ->option_text("html|json");

  CLI::App& bind = *app.add_subcommand("bind", "Write a .pxd file with what a C or C++ header declares");
  bind.add_option("HEADER", arguments.sources, "A header's path, or its name as #include spells it")
      ->required()
      ->expected(1)
      ->option_text(" ");
  bind.add_option("-o,--output", output, "The .pxd file (default: standard output)")->option_text("FILE");
  add_repeatable(bind, "-I", arguments.options.include_folders, "DIR", "Look here for headers");
  add_repeatable(bind, "-D", arguments.options.macros, "NAME[=VALUE]", "Define a C macro");
  bind.add_flag("--cplus", arguments.options.cplus, "Read the header as C++ (the default for .hpp, .hh and .hxx)");
  bind.add_flag("--force", arguments.options.force, "Read the header again even if it is in the cache");
  add_python(bind, arguments);

  add_python(*app.add_subcommand("doctor", "Show what was found on this machine, and how to get what was not"),
             arguments);

  CLI::App& trace = *app.add_subcommand("trace", "Run a program, and record the types that its kernels meet");
  trace.add_option("COMMAND", arguments.sources, "After --, the command and its arguments")
      ->required()
      ->option_text("...");
  trace.add_flag("--exact", arguments.exact, "Record only what was seen, and not its other widths and layouts");
  add_python(trace, arguments);

  CLI::App& exec = *app.add_subcommand("exec", "Run a build or a program with pyxc standing in for Cython and Numba");
  exec.add_option("COMMAND", arguments.sources, "After --, the command and its arguments")
      ->required()
      ->option_text("...");
  add_python(exec, arguments);

  CLI::App& translate =
      add_compiling_command(app, "translate", "Write one module's code, for another build system", arguments, false);
  translate.add_option("-o,--output", output, "The .c or .cpp file (required)")->option_text("FILE")->required();
  translate.add_option("--module-name", arguments.options.module_name, "The dotted name (default: from its packages)")
      ->option_text("NAME");
  translate.add_flag("--pyi", arguments.options.type_stubs, "Also write the type stub, beside the code");
  translate.add_option("--depfile", arguments.depfile, "Also write the files that were read, as a Makefile rule")
      ->option_text("FILE");

  CLI::App& runtime = *app.add_subcommand("runtime", "Give the library and the flags that translated code needs");
  CLI::Option* copied = runtime.add_option("-o,--output", output, "Copy the static library here")->option_text("FILE");
  CLI::Option* printed =
      runtime.add_option("--print", arguments.printed, "Print flags, one a line, or the library's path in the cache")
          ->check(CLI::IsMember({"cflags", "ldflags", "library"}))
          ->option_text("cflags|ldflags|library");
  add_python(runtime, arguments);
  runtime.callback([copied, printed] {
    if (copied->empty() && printed->empty()) throw CLI::RequiredError("--output or --print");
  });

  add_compiling_command(app, "dump", "Print a stage of the compiler's work", arguments, false)
      .group("")
      ->add_option("--stage", arguments.stage, "The syntax tree, the IR before or after the passes, or the C++")
      ->check(CLI::IsMember({"ast", "lowered", "final", "code"}));
}

}  // namespace

std::optional<ExitCode> parse_arguments(int count, char** words, const char* version, Arguments& arguments) {
  CLI::App app("pyxc compiles Cython and Python source into fast, small extension modules.", "pyxc");
  app.set_version_flag("-V,--version", std::string("pyxc ") + version, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->column_width(28);
  add_commands(app, arguments);
  for (CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) command->group("Commands");
  }
  app.footer(kExamples);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error), kDone;
    if (!app.get_subcommands().empty()) {
      std::cerr << "pyxc: error: " << error.what() << "\n  hint: run `pyxc " << app.get_subcommands()[0]->get_name()
                << " --help`\n";
    } else {
      std::cerr << "pyxc: error: '" << words[1] << "' is not a command\n"
                << "  hint: the commands are build, generate, check, annotate, bind, trace, exec, translate, runtime "
                   "and doctor, as in `pyxc build module.pyx`\n";
    }
    return kWrongUsage;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return kWrongUsage;
  }
  arguments.command = app.get_subcommands()[0]->get_name();
  return std::nullopt;
}

}  // namespace pyxc::cli
