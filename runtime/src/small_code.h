// A file that includes this first is built for size. It is for code that most modules link.
#ifndef PYXC_SMALL_CODE_H
#define PYXC_SMALL_CODE_H

#if defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC optimize("Os")
#define PYXC_FOR_SPEED __attribute__((noinline, optimize("O2")))  // for the one function of such a file that is hot
#else
#define PYXC_FOR_SPEED __attribute__((noinline))
#endif

#endif
