#include "blas_threads.h"

enum { LEAST_SHARED_PRODUCT = 1 << 22, ALLOWANCE = 1 << 24 };

static _Thread_local double allowance;

void pyxc_note_blas_work(double multiplications) {
  if (multiplications >= LEAST_SHARED_PRODUCT) allowance = ALLOWANCE;
}

int pyxc_gives_way_to_blas(double work) {
  allowance -= work;
  return allowance >= 0;
}
