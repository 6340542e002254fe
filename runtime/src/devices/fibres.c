#include "fibres.h"

#include <pthread.h>
#include <sys/mman.h>

// A thread of CUDA has at most 512 KiB of local memory. Only the pages that are touched cost anything, and the odd
// number of cache lines spreads the tops of the stacks over the cache. A guard page for each would use up the mappings
// that a process may have.
enum { STACK_BYTES = (576 << 10) + 5 * 64 };

// At the start of the mapping.
struct pyxc_stacks {
  _Alignas(64) size_t count;
};

static pthread_key_t kept_stacks;
static int can_keep_stacks;

static size_t size_of_stacks(size_t count) { return sizeof(pyxc_stacks) + count * STACK_BYTES; }

static void unmap_stacks(void* stacks) {
  if (stacks) munmap(stacks, size_of_stacks(((pyxc_stacks*)stacks)->count));
}

static void make_key(void) { can_keep_stacks = pthread_key_create(&kept_stacks, unmap_stacks) == 0; }

static pyxc_stacks* take_kept(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  pyxc_stacks* stacks = can_keep_stacks ? pthread_getspecific(kept_stacks) : NULL;
  if (stacks) pthread_setspecific(kept_stacks, NULL);
  return stacks;
}

pyxc_stacks* pyxc_stacks_take(int count) {
  pyxc_stacks* stacks = take_kept();
  if (stacks && stacks->count >= (size_t)count) return stacks;
  unmap_stacks(stacks);
  const size_t size = size_of_stacks((size_t)count);
  stacks = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stacks == MAP_FAILED) return NULL;
  madvise(stacks, size, MADV_NOHUGEPAGE);
  stacks->count = (size_t)count;
  return stacks;
}

void pyxc_stacks_give_back(pyxc_stacks* stacks) {
  unmap_stacks(take_kept());
  if (!can_keep_stacks || pthread_setspecific(kept_stacks, stacks) != 0) unmap_stacks(stacks);
}

static char* stack_at(pyxc_stacks* stacks, int index) { return (char*)stacks + size_of_stacks((size_t)index); }

#ifdef PYXC_PORTABLE_FIBRES

void pyxc_fibre_start(pyxc_fibre* fibre, pyxc_stacks* stacks, int index, void (*run)(void)) {
  getcontext(fibre);
  fibre->uc_stack = (stack_t){.ss_sp = stack_at(stacks, index), .ss_size = STACK_BYTES};
  fibre->uc_link = NULL;
  makecontext(fibre, run, 0);
}

void pyxc_fibre_switch(pyxc_fibre* from, pyxc_fibre* to) { swapcontext(from, to); }

#else

enum { SAVED_REGISTERS = 6 };

// As if `run` had been called from address 0, and had been switched from at once.
void pyxc_fibre_start(pyxc_fibre* fibre, pyxc_stacks* stacks, int index, void (*run)(void)) {
  uintptr_t* frame = (uintptr_t*)stack_at(stacks, index + 1) - (SAVED_REGISTERS + 2);
  memset(frame, 0, (SAVED_REGISTERS + 2) * sizeof *frame);
  frame[SAVED_REGISTERS] = (uintptr_t)run;
  *fibre = frame;
}

__asm__(
    ".pushsection .text.pyxc_fibre_switch, \"ax\", @progbits\n"
    ".globl pyxc_fibre_switch\n"
    ".hidden pyxc_fibre_switch\n"
    ".type pyxc_fibre_switch, @function\n"
    "pyxc_fibre_switch:\n"
    "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "  mov %rsp, (%rdi)\n"
    "  mov (%rsi), %rsp\n"
    "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "  ret\n"
    ".size pyxc_fibre_switch, . - pyxc_fibre_switch\n"
    ".popsection\n");

#endif
