// What the modules of one command share.
#pragma once

#include <mutex>

#include "driver/cache.h"
#include "driver/installation.h"
#include "driver/options.h"
#include "driver/process.h"
#include "driver/python_target.h"

namespace pyxc::driver {

// Safe to use from several threads. Making one throws Failure if pyxc's files, the cache or Python cannot be had.
class Session {
 public:
  Session(const Options& options, const Observer& observer);

  Finished run(const Words& command) const;
  void report_progress(const std::string& activity, size_t done, size_t total) const;
  void report_finished(const Outcome& outcome) const;

  const Options& options;
  const Installation installation;
  const Cache cache;
  const PythonTarget python;

 private:
  const Observer& observer_;
  mutable std::mutex observing_;
};

}  // namespace pyxc::driver
