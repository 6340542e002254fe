// The drivers of LAPACK, with their workspaces; see pyxc/linear_algebra.h.
#include <math.h>

#include "fortran_routines.h"
#include "pyxc/numpy_errors.h"

// The three work arrays of a routine. It is called twice: with lengths of -1 it reports those that it wants.
typedef struct {
  int kind;
  int round;
  int failed;
  int32_t info[2];  // room for either width
  struct {
    void* data;
    int64_t length;
    double answer[2];
  } elements, reals, integers;
} Work;

static double real_at(int kind, const void* reals, int64_t index) {
  return real_size(kind) == sizeof(float) ? ((const float*)reals)[index] : ((const double*)reals)[index];
}

// A float may have rounded the length down.
static int64_t length_in(int kind, const void* answer) { return (int64_t)ceil(real_at(kind, answer, 0) * (1 + 2e-7)); }

static void free_work(Work* work) {
  free(work->elements.data);
  free(work->reals.data);
  free(work->integers.data);
}

// Prepares each of the two calls, and then tidies up. Some routines do not report the last two lengths, so their
// callers give the least that is needed.
static int next_round(Work* work, Routine* routine, int64_t least_reals, int64_t least_integers) {
  const int kind = work->kind;
  switch (work->round++) {
    case 0:
      work->elements.data = work->elements.answer;
      work->reals.data = work->reals.answer;
      work->integers.data = work->integers.answer;
      work->elements.length = work->reals.length = work->integers.length = -1;
      return 1;
    case 1: {
      int32_t wanted_integers;
      memcpy(&wanted_integers, work->integers.answer, sizeof wanted_integers);
      work->elements.length = Py_MAX(length_in(kind, work->elements.answer), 1);
      work->reals.length = is_complex(kind) ? Py_MAX(length_in(kind, work->reals.answer), least_reals) : 0;
      work->integers.length = Py_MAX(wanted_integers, least_integers);
      work->elements.data = work->reals.data = work->integers.data = NULL;
      work->failed = pyxc_routine_prepare(routine, kind, Py_MAX(work->elements.length, work->reals.length)) < 0 ||
                     !(work->elements.data = pyxc_workspace(work->elements.length, element_size(kind))) ||
                     !(work->reals.data = pyxc_workspace(work->reals.length, real_size(kind))) ||
                     !(work->integers.data = pyxc_workspace(work->integers.length, sizeof(int64_t)));
      if (!work->failed) return 1;
    }
  }
  free_work(work);
  return 0;
}

static int outcome(const Work* work, int fault) {
  if (work->failed) return -1;
  return work->info[0] == 0 ? 0 : pyxc_raise_matrix_fault(fault);
}

static const void* if_complex(int kind, const void* argument) { return is_complex(kind) ? argument : NULL; }

// The iterative routines may never end on other input.
static int is_finite(int kind, const void* matrix, int64_t count) {
  for (int64_t index = 0; index < (is_complex(kind) ? 2 * count : count); ++index) {
    if (!isfinite(real_at(kind, matrix, index))) return 0;
  }
  return 1;
}

static void set_identity(int kind, char* matrix, int64_t n) {
  const float single_one = 1;
  const double double_one = 1;
  const void* one = real_size(kind) == sizeof(float) ? (const void*)&single_one : &double_one;
  memset(matrix, 0, (size_t)(n * n) * element_size(kind));
  for (int64_t index = 0; index < n; ++index) {
    memcpy(matrix + (size_t)(index * (n + 1)) * element_size(kind), one, real_size(kind));
  }
}

int64_t pyxc_lapack_factorise(int kind, int64_t n, void* a) {
  static Routine getrf = {"getrf", "getrf"};
  if (n == 0) return 0;
  int32_t* pivots = pyxc_routine_prepare(&getrf, kind, n) < 0 ? NULL : pyxc_workspace(n, sizeof(int64_t));
  if (!pivots) return -1;
  int32_t info[2] = {0};
  CALL_ROUTINE(&getrf, kind, &n, &n, a, &n, pivots, info);
  int64_t exchanges = 0;
  const int64_t step = (int64_t)(getrf.integer_size / sizeof *pivots);
  for (int64_t row = 0; row < n; ++row) exchanges += pivots[row * step] != row + 1;
  free(pivots);
  return exchanges;
}

int pyxc_lapack_solve(int kind, int64_t n, int64_t columns, void* a, void* b) {
  static Routine gesv = {"gesv", "gesv"};
  if (n == 0 || columns == 0) return 0;
  void* pivots = pyxc_routine_prepare(&gesv, kind, Py_MAX(n, columns)) < 0 ? NULL : pyxc_workspace(n, sizeof(int64_t));
  if (!pivots) return -1;
  Work work = {kind};
  CALL_ROUTINE(&gesv, kind, &n, &columns, a, &n, pivots, b, &n, work.info);
  free(pivots);
  return outcome(&work, PYXC_MATRIX_SINGULAR);
}

int pyxc_lapack_cholesky(int kind, int64_t n, void* a) {
  static Routine potrf = {"potrf", "potrf"};
  if (n == 0) return 0;
  if (pyxc_routine_prepare(&potrf, kind, n) < 0) return -1;
  Work work = {kind};
  CALL_ROUTINE(&potrf, kind, "L", &n, a, &n, work.info);
  return outcome(&work, PYXC_MATRIX_INDEFINITE);
}

int pyxc_lapack_qr(int kind, int64_t m, int64_t n, void* a, void* q) {
  static Routine geqrf = {"geqrf", "geqrf"}, orgqr = {"orgqr", "ungqr"};
  const int64_t k = Py_MIN(m, n);
  if (k == 0) return 0;
  if (pyxc_routine_prepare(&geqrf, kind, Py_MAX(m, n)) < 0 || pyxc_routine_prepare(&orgqr, kind, m) < 0) return -1;
  void* scales = pyxc_workspace(k, element_size(kind));
  if (!scales) return -1;
  Work work = {kind};
  while (next_round(&work, &geqrf, 0, 0)) {
    CALL_ROUTINE(&geqrf, kind, &m, &n, a, &m, scales, work.elements.data, &work.elements.length, work.info);
  }
  if (!work.failed) {
    memcpy(q, a, (size_t)(m * k) * element_size(kind));
    work = (Work){kind};
    while (next_round(&work, &orgqr, 0, 0)) {
      CALL_ROUTINE(&orgqr, kind, &m, &k, &k, q, &m, scales, work.elements.data, &work.elements.length, work.info);
    }
  }
  free(scales);
  return work.failed ? -1 : 0;
}

int pyxc_lapack_svd(int kind, int job, int64_t m, int64_t n, void* a, void* values, void* u, void* vt) {
  static Routine gesdd = {"gesdd", "gesdd"};
  const int64_t k = Py_MIN(m, n), longer = Py_MAX(m, n);
  if (k == 0) {
    if (job == PYXC_SVD_FULL) set_identity(kind, m != 0 ? u : vt, longer);
    return 0;
  }
  if (!is_finite(kind, a, m * n)) return pyxc_raise_matrix_fault(PYXC_MATRIX_NO_SVD);
  if (pyxc_routine_prepare(&gesdd, kind, longer) < 0) return -1;
  const int64_t vt_rows = job == PYXC_SVD_FULL ? n : k;
  const int64_t reals = job == PYXC_SVD_VALUES ? 7 * k : k * Py_MAX(5 * k + 7, 2 * longer + 2 * k + 1);
  Work work = {kind};
  while (next_round(&work, &gesdd, reals, 8 * k)) {
    CALL_ROUTINE(&gesdd, kind, &"NSA"[job], &m, &n, a, &m, values, u, &m, vt, &vt_rows, work.elements.data,
                 &work.elements.length, if_complex(kind, work.reals.data), work.integers.data, work.info);
  }
  return outcome(&work, PYXC_MATRIX_NO_SVD);
}

int pyxc_lapack_hermitian_eigen(int kind, int wants_vectors, int is_upper, int64_t n, void* a, void* values) {
  static Routine syevd = {"syevd", "heevd"};
  if (n == 0) return 0;
  if (pyxc_routine_prepare(&syevd, kind, n) < 0) return -1;
  Work work = {kind};
  while (next_round(&work, &syevd, 1, 1)) {
    CALL_ROUTINE(&syevd, kind, wants_vectors ? "V" : "N", is_upper ? "U" : "L", &n, a, &n, values, work.elements.data,
                 &work.elements.length, if_complex(kind, work.reals.data), if_complex(kind, &work.reals.length),
                 work.integers.data, &work.integers.length, work.info);
  }
  return outcome(&work, PYXC_MATRIX_NO_EIGENVALUES);
}

int pyxc_lapack_eigen(int kind, int wants_vectors, int64_t n, void* a, void* values, void* vectors) {
  static Routine geev = {"geev", "geev"};
  if (n == 0) return 0;
  if (!is_finite(kind, a, n * n)) return pyxc_raise_matrix_fault(PYXC_MATRIX_NOT_FINITE);
  void* imaginary = pyxc_routine_prepare(&geev, kind, n) < 0 ? NULL : pyxc_workspace(n, real_size(kind));
  if (!imaginary) return -1;
  double no_left_vectors[2];
  Work work = {kind};
  while (next_round(&work, &geev, 2 * n, 0)) {
    CALL_ROUTINE(&geev, kind, "N", wants_vectors ? "V" : "N", &n, a, &n, values, is_complex(kind) ? NULL : imaginary,
                 no_left_vectors, &n, vectors, &n, work.elements.data, &work.elements.length,
                 if_complex(kind, work.reals.data), work.info);
  }
  int leaves_domain = 0;
  for (int64_t index = 0; index < n; ++index) leaves_domain |= real_at(kind, imaginary, index) != 0;
  free(imaginary);
  if (outcome(&work, PYXC_MATRIX_NO_EIGENVALUES) < 0) return -1;
  if (!leaves_domain) return 0;
  return pyxc_raise_without_gil(PyExc_ValueError, wants_vectors ? "eig() argument must not cause a domain change."
                                                                : "eigvals() argument must not cause a domain change.");
}

int64_t pyxc_lapack_least_squares(int kind, int64_t m, int64_t n, int64_t columns, void* a, void* b, void* values,
                                  double cutoff) {
  static Routine gelsd = {"gelsd", "gelsd"};
  const int64_t rows = Py_MAX(m, n);
  if (m == 0 || n == 0) return 0;
  if (!is_finite(kind, a, m * n)) return pyxc_raise_matrix_fault(PYXC_MATRIX_NO_SVD);
  if (pyxc_routine_prepare(&gelsd, kind, Py_MAX(rows, columns)) < 0) return -1;
  const float single_cutoff = (float)cutoff;
  int32_t rank[2] = {0};
  Work work = {kind};
  while (next_round(&work, &gelsd, 1, 1)) {
    CALL_ROUTINE(&gelsd, kind, &m, &n, &columns, a, &m, b, &rows, values,
                 real_size(kind) == sizeof(float) ? (const void*)&single_cutoff : &cutoff, rank, work.elements.data,
                 &work.elements.length, if_complex(kind, work.reals.data), work.integers.data, work.info);
  }
  return outcome(&work, PYXC_MATRIX_NO_SVD) < 0 ? -1 : rank[0];
}
