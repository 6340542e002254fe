#include "driver/workers.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <exception>
#include <vector>

namespace pyxc::driver {
namespace {

// Only address space: pages are committed as the recursion reaches them.
constexpr size_t kWorkerStackBytes = size_t{512} << 20U;

struct WorkQueue {
  size_t count;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
};

void drain(WorkQueue& queue) {
  for (size_t index = queue.next++; index < queue.count && !queue.failed; index = queue.next++) {
    try {
      queue.work(index);
    } catch (...) {
      if (!queue.failed.exchange(true)) queue.failure = std::current_exception();
    }
  }
}

void* run_worker(void* queue) {
  // With a stack of its own, the handler that reports a crash can run even after this one has overflowed.
  std::vector<char> spare(size_t{1} << 16U);
  stack_t signal_stack{.ss_sp = spare.data(), .ss_flags = 0, .ss_size = spare.size()};
  sigaltstack(&signal_stack, nullptr);
  drain(*static_cast<WorkQueue*>(queue));
  signal_stack.ss_flags = SS_DISABLE;
  sigaltstack(&signal_stack, nullptr);
  return nullptr;
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

void for_each_index(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  WorkQueue queue{count, work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kWorkerStackBytes);
  std::vector<pthread_t> threads;
  for (size_t wanted = std::min<size_t>(count, jobs > 0 ? jobs : usable_cores()); wanted > 0; --wanted) {
    pthread_t thread{};
    if (pthread_create(&thread, &attributes, run_worker, &queue) == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  if (threads.empty()) drain(queue);  // a limit on address space or on threads
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace pyxc::driver
