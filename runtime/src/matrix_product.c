// The product of two strided matrices, by gemv, syrk or gemm; see pyxc/linear_algebra.h.
#include "blas_threads.h"
#include "fortran_routines.h"

// A matrix as BLAS addresses it: in Fortran order, or as the transpose of one that is.
typedef struct {
  const char* data;
  int64_t rows, columns;
  int64_t leading;  // elements from one stored column to the next
  int is_transposed;
  void* copy;  // to be freed
} Factor;

static const float single_one[2] = {1, 0};
static const double double_one[2] = {1, 0}, zero[2] = {0, 0};
static const void* one(int kind) { return real_size(kind) == sizeof(float) ? (const void*)single_one : double_one; }

// The leading dimension of a matrix in Fortran order, or 0 if BLAS cannot address it.
static int64_t leading_dimension(int64_t rows, int64_t columns, int64_t down, int64_t across, int64_t size) {
  if (rows > 1 && down != size) return 0;
  if (columns == 1) return rows;
  return across % size == 0 && across >= rows * size ? across / size : 0;
}

static int describe_factor(Factor* factor, const char* data, int64_t rows, int64_t columns, int64_t down,
                           int64_t across, int64_t size) {
  *factor = (Factor){data, rows, columns, leading_dimension(rows, columns, down, across, size), 0, NULL};
  if (factor->leading != 0) return 0;
  factor->leading = leading_dimension(columns, rows, across, down, size);
  factor->is_transposed = factor->leading != 0;
  if (factor->is_transposed) return 0;

  char* copy = pyxc_workspace(rows * columns, (size_t)size);
  if (!copy) return -1;
  *factor = (Factor){copy, rows, columns, rows, 0, copy};
  for (int64_t column = 0; column < columns; ++column) {
    for (int64_t row = 0; row < rows; ++row, copy += size) memcpy(copy, data + row * down + column * across, size);
  }
  return 0;
}

static Factor transposed(Factor factor) {
  return (Factor){factor.data, factor.columns, factor.rows, factor.leading, !factor.is_transposed, NULL};
}

static const char* operation_of(Factor factor) { return factor.is_transposed ? "T" : "N"; }

static int64_t largest_integer(Factor a, Factor b) {
  return Py_MAX(Py_MAX(a.leading, b.leading), Py_MAX(a.columns, Py_MAX(a.rows, b.columns)));
}

static int multiply_by_column(int kind, Factor a, Factor column, void* product) {
  static Routine gemv = {"gemv", "gemv"};
  if (pyxc_routine_prepare(&gemv, kind, largest_integer(a, column)) < 0) return -1;
  const Factor stored = a.is_transposed ? transposed(a) : a;
  const int64_t unit = 1, step = column.is_transposed ? column.leading : 1;
  // Some builds scale the result by zero, which would keep a NaN that happened to be there.
  memset(product, 0, (size_t)a.rows * element_size(kind));
  CALL_ROUTINE(&gemv, kind, operation_of(a), &stored.rows, &stored.columns, one(kind), a.data, &a.leading, column.data,
               &step, zero, product, &unit);
  return 0;
}

// In tiles, since one side is read across its columns.
PYXC_INLINE void mirror_lower_triangle(char* matrix, int64_t n, int64_t size) {
  const int64_t tile = 16;
  for (int64_t first = 0; first < n; first += tile) {
    for (int64_t row = first + 1; row < n; ++row) {
      for (int64_t column = first; column < Py_MIN(first + tile, row); ++column) {
        memcpy(matrix + (row * n + column) * size, matrix + (column * n + row) * size, size);
      }
    }
  }
}

static int multiply_by_own_transpose(int kind, Factor a, char* product) {
  static Routine syrk = {"syrk", "syrk"};
  if (pyxc_routine_prepare(&syrk, kind, largest_integer(a, a)) < 0) return -1;
  CALL_ROUTINE(&syrk, kind, "L", operation_of(a), &a.rows, &a.columns, one(kind), a.data, &a.leading, zero, product,
               &a.rows);
  switch (element_size(kind)) {
    case 4: mirror_lower_triangle(product, a.rows, 4); break;
    case 8: mirror_lower_triangle(product, a.rows, 8); break;
    default: mirror_lower_triangle(product, a.rows, 16);
  }
  return 0;
}

// The product is in Fortran order.
static int multiply(int kind, Factor a, Factor b, void* product) {
  static Routine gemm = {"gemm", "gemm"};
  if (b.columns == 1) return multiply_by_column(kind, a, b, product);
  if (a.rows == 1) return multiply_by_column(kind, transposed(b), transposed(a), product);
  if (a.data == b.data && a.rows == b.columns && a.leading == b.leading && a.is_transposed != b.is_transposed) {
    return multiply_by_own_transpose(kind, a, product);
  }
  if (pyxc_routine_prepare(&gemm, kind, largest_integer(a, b)) < 0) return -1;
  CALL_ROUTINE(&gemm, kind, operation_of(a), operation_of(b), &a.rows, &b.columns, &a.columns, one(kind), a.data,
               &a.leading, b.data, &b.leading, zero, product, &a.rows);
  return 0;
}

int pyxc_blas_product(int kind, int64_t m, int64_t n, int64_t k, const void* a, int64_t a_row_stride,
                      int64_t a_column_stride, const void* b, int64_t b_row_stride, int64_t b_column_stride,
                      void* product) {
  const int64_t size = (int64_t)element_size(kind);
  if (m == 0 || n == 0) return 0;
  if (k == 0) {
    memset(product, 0, (size_t)(m * n * size));
    return 0;
  }
  // AB in C order is the product of the transposes, in the other order, in Fortran order.
  Factor left, right = {0};
  const int failed = describe_factor(&left, b, n, k, b_column_stride, b_row_stride, size) < 0 ||
                     describe_factor(&right, a, k, m, a_column_stride, a_row_stride, size) < 0 ||
                     multiply(kind, left, right, product) < 0;
  pyxc_note_blas_work((double)m * (double)n * (double)k);
  free(left.copy);
  free(right.copy);
  return failed ? -1 : 0;
}
