// OpenMP's settings, for a module that may have no parallel loop and so may not link it.
#include "pyxc/numba.h"

// After Python.h, which asks for the GNU extensions.
#include <dlfcn.h>
#include <pthread.h>

static void (*set_limit)(int);
static int (*get_limit)(void);
static int (*get_number)(void);

static void* find_library(void) {
  static const char* const names[] = {"libgomp.so.1", "libomp.so.5", "libomp.so"};
  Dl_info own;
  void* library = dladdr((void*)find_library, &own) ? dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (library && dlsym(library, "omp_get_max_threads")) return library;
  for (int loads = 0; loads < 2; ++loads) {
    for (size_t index = 0; index < sizeof names / sizeof *names; ++index) {
      if ((library = dlopen(names[index], loads ? RTLD_LAZY : RTLD_LAZY | RTLD_NOLOAD))) return library;
    }
  }
  return NULL;
}

static void find_functions(void) {
  void* library = find_library();
  if (!library) return;
  set_limit = (void (*)(int))dlsym(library, "omp_set_num_threads");
  get_limit = (int (*)(void))dlsym(library, "omp_get_max_threads");
  get_number = (int (*)(void))dlsym(library, "omp_get_thread_num");
}

static int has_openmp(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_functions);
  return set_limit && get_limit && get_number;
}

int pyxc_thread_limit(int count) {
  if (!has_openmp()) return 1;
  if (count > 0) set_limit(count);
  return get_limit();
}

int pyxc_thread_in_team(void) { return has_openmp() ? get_number() : 0; }
