#include "driver/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace pyxc::driver {
namespace {

std::vector<char*> null_terminated(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Gives 0 or an errno.
int spawn(Words command, int output, pid_t& child) {
  Words variables{"LC_ALL=C"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("LC_ALL=")) variables.emplace_back(*variable);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr, null_terminated(command).data(),
                                 null_terminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

Finished not_started(const Words& command, int error) {
  return {false, fmt::format("cannot run '{}': {}\n", command.front(), std::generic_category().message(error))};
}

}  // namespace

Finished run_program(const Words& command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return not_started(command, errno);
  pid_t child = 0;
  const int error = spawn(command, ends[1], child);
  close(ends[1]);
  Finished finished;
  char block[4096];
  ssize_t count = 0;
  while ((count = read(ends[0], block, sizeof block)) > 0 || (count < 0 && errno == EINTR)) {
    if (count > 0) finished.output.append(block, count);
  }
  close(ends[0]);
  if (error != 0) return not_started(command, error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return not_started(command, errno);
  }
  if (WIFSIGNALED(status)) finished.output += fmt::format("'{}' ended on signal {}\n", command[0], WTERMSIG(status));
  finished.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return finished;
}

std::optional<Path> find_program(const std::string& name) {
  const auto can_run = [](const Path& path) { return is_file(path) && access(path.c_str(), X_OK) == 0; };
  if (name.find('/') != std::string::npos) return can_run(name) ? std::optional(full_path(name)) : std::nullopt;
  for (const std::string& folder : split(environment_variable("PATH"), ':')) {
    if (can_run(Path(folder) / name)) return full_path(Path(folder) / name);
  }
  return std::nullopt;
}

}  // namespace pyxc::driver
