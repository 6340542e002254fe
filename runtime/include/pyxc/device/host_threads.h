// The threads of a grid that runs on the host, as a kernel for the CPU or for the emulator sees them.
#ifndef PYXC_DEVICE_HOST_THREADS_H
#define PYXC_DEVICE_HOST_THREADS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

typedef struct {
  void (*call)(void** arguments);  // Runs one thread. The arguments are as cuLaunchKernel takes them.
  const char* name;
} pyxc_emulated_kernel;

typedef struct {
  int thread[3];
  int block[3];
  int block_size[3];
  int grid_size[3];
  char* shared;
} pyxc_grid_thread;

// A barrier switches between threads, and restores this before it returns.
extern __thread pyxc_grid_thread* pyxc_current_thread;

// Waits for the other threads of the block that have not ended, and gives the number of those whose `vote` is true.
int pyxc_barrier_count(int vote);

// Prints through `sys.stdout`.
void pyxc_device_print(const char* format, ...);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
