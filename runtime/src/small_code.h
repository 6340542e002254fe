// A file that includes this first is built for size. It is for what most modules link and no loop waits for.
#ifndef PYXC_SMALL_CODE_H
#define PYXC_SMALL_CODE_H

#if defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC optimize("Os")
#endif

#endif
