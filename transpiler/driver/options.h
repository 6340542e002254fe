// What the user asks of the driver, and what it answers. The command line and the Python package both speak this.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace pyxc::driver {

enum class Cpu : uint8_t { Portable, Native };

using Variables = std::vector<std::pair<std::string, std::string>>;  // of an environment

struct Options {
  std::string output;  // a folder, or for `annotate` a file; empty for beside the source
  std::string python;
  std::string module_name;  // in place of the one that the packages around the source give it
  std::vector<std::string> include_folders;
  std::vector<std::string> library_folders;
  std::vector<std::string> libraries;
  std::vector<std::string> macros;  // NAME or NAME=VALUE
  std::vector<std::pair<std::string, std::string>> directives;
  std::vector<std::string> devices;
  std::string profile;                       // of a run, whose times the report is to show
  std::vector<std::string> without_objects;  // functions whose loops may not touch Python objects
  Cpu cpu = Cpu::Portable;
  unsigned jobs = 0;  // 0: one for each core
  bool cplus = false;
  bool strict = false;
  bool debug = false;
  bool force = false;
  bool exits_afterwards = false;  // the process does, so memory need not be freed
  bool annotate = false;
  bool line_tables = false;  // so that a profiler can name the source's lines
  bool type_stubs = false;   // also write NAME.pyi
};

// A diagnostic that no longer needs its SourceManager. The column counts characters; line 0 means no position.
struct Message {
  bool is_error = true;
  std::string name;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string message;
  std::string hint;
  std::string rendered;  // as the terminal shows it
};

struct Outcome {
  std::string source;  // empty if the messages concern no one module
  std::string module;
  std::string output;  // the file that was written
  bool from_cache = false;
  std::vector<Message> messages;

  bool failed() const;
  bool has_internal_error() const;
};

// Any of these may be empty. They are called from worker threads, one call at a time.
struct Observer {
  std::function<void(const std::string& activity, size_t done, size_t total)> progress;
  std::function<void(const std::string& text)> log;  // each command that is run, and what it prints
  std::function<void(const Outcome&)> finished;
};

}  // namespace pyxc::driver
