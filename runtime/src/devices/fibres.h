// Fibres: stacks that one thread switches between.
#ifndef PYXC_DEVICES_FIBRES_H
#define PYXC_DEVICES_FIBRES_H

#include "pyxc/base.h"

// The C library's switch is for any machine and is known to sanitizers, but makes a system call each time.
#if !defined(__x86_64__) || defined(__SANITIZE_ADDRESS__)
#define PYXC_PORTABLE_FIBRES
#endif

#ifdef PYXC_PORTABLE_FIBRES
#include <ucontext.h>
typedef ucontext_t pyxc_fibre;
#else
typedef void* pyxc_fibre;  // Its stack pointer.
#endif

typedef struct pyxc_stacks pyxc_stacks;

// At least `count` stacks, or null. The calling thread keeps what it gives back, for the next time.
PYXC_API pyxc_stacks* pyxc_stacks_take(int count);
PYXC_API void pyxc_stacks_give_back(pyxc_stacks* stacks);

// The first switch to the fibre calls `run`, which must not return.
PYXC_API void pyxc_fibre_start(pyxc_fibre* fibre, pyxc_stacks* stacks, int index, void (*run)(void));
PYXC_API void pyxc_fibre_switch(pyxc_fibre* from, pyxc_fibre* to);

#endif
