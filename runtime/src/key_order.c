// Each key is read as a sequence of 64-bit digits. The items are sorted by the first, and each run of ties by the next.
#include "key_order.h"

#include "operands.h"

enum {
  MOST_COLUMNS = 8,
  LONGEST_TEXT = 256,  // bounds the depth of recursion
  TEXT_STEP = 7,       // the eighth byte of a digit says how many characters are left, up to 8
  LONGEST_INSERTION = 8,
};

typedef enum { COLUMN_OTHER, COLUMN_INTEGERS, COLUMN_REALS, COLUMN_TEXTS } column_kind;

typedef struct {
  uint64_t digit;
  union {
    Py_ssize_t index;
    PyObject* item;  // once the order is known
  };
} ranked;

typedef struct {
  PyObject** keys;
  int is_tuple;
  int column_count;
  column_kind columns[MOST_COLUMNS];
  uint64_t flip;  // all ones for a reversed order
  ranked* spare;  // room for half of the entries
} ordering;

PYXC_INLINE PyObject* part_of(const ordering* order, Py_ssize_t index, int column) {
  return order->is_tuple ? PyTuple_GET_ITEM(order->keys[index], column) : order->keys[index];
}

PYXC_INLINE operand number_in(PyObject* part) {
  return PyBool_Check(part) ? long_operand(part == Py_True) : object_operand(part);
}

static int holds_texts(const ordering* order, Py_ssize_t count, int column) {
  for (Py_ssize_t index = 0; index < count; ++index) {
    PyObject* part = part_of(order, index, column);
    if (!is_plain_str(part) || PyUnicode_KIND(part) != PyUnicode_1BYTE_KIND) return 0;
    if (PyUnicode_GET_LENGTH(part) > LONGEST_TEXT) return 0;
  }
  return 1;
}

static column_kind classify_column(const ordering* order, Py_ssize_t count, int column) {
  if (PyUnicode_CheckExact(part_of(order, 0, column))) {
    return holds_texts(order, count, column) ? COLUMN_TEXTS : COLUMN_OTHER;
  }
  int has_real = 0, all_fit = 1;
  for (Py_ssize_t index = 0; index < count; ++index) {
    const operand number = number_in(part_of(order, index, column));
    if (number.kind == OPERAND_OTHER || isnan(number.real)) return COLUMN_OTHER;
    has_real |= number.kind == OPERAND_REAL;
    all_fit &= fits_double(number);
  }
  return !has_real ? COLUMN_INTEGERS : all_fit ? COLUMN_REALS : COLUMN_OTHER;
}

static int classify_keys(ordering* order, Py_ssize_t count) {
  order->is_tuple = PyTuple_CheckExact(order->keys[0]);
  const Py_ssize_t width = order->is_tuple ? PyTuple_GET_SIZE(order->keys[0]) : 1;
  if (width == 0 || width > MOST_COLUMNS) return 0;
  for (Py_ssize_t index = 0; order->is_tuple && index < count; ++index) {
    if (!PyTuple_CheckExact(order->keys[index]) || PyTuple_GET_SIZE(order->keys[index]) != width) return 0;
  }
  order->column_count = (int)width;
  for (int column = 0; column < width; ++column) {
    if ((order->columns[column] = classify_column(order, count, column)) == COLUMN_OTHER) return 0;
  }
  return 1;
}

PYXC_INLINE uint64_t digit_of(PyObject* part, column_kind kind, Py_ssize_t offset) {
  const uint64_t top = UINT64_C(1) << 63;
  uint64_t digit = 0;
  if (kind == COLUMN_INTEGERS) return (uint64_t)number_in(part).integer ^ top;
  if (kind == COLUMN_REALS) {
    const double real = as_double(number_in(part));
    if (real != 0) memcpy(&digit, &real, sizeof digit);  // the two zeros are equal
    return digit & top ? ~digit : digit | top;
  }
  const Py_UCS1* text = PyUnicode_1BYTE_DATA(part) + offset;
  const Py_ssize_t left = PyUnicode_GET_LENGTH(part) - offset;
  for (int at = 0; at < TEXT_STEP && at < left; ++at) digit |= (uint64_t)text[at] << 8 * (TEXT_STEP - at);
  return digit | (uint64_t)(left > TEXT_STEP ? TEXT_STEP + 1 : left);
}

static void insert_each(ranked* entries, Py_ssize_t count) {
  for (Py_ssize_t next = 1; next < count; ++next) {
    const ranked moved = entries[next];
    Py_ssize_t at = next;
    for (; at > 0 && moved.digit < entries[at - 1].digit; --at) entries[at] = entries[at - 1];
    entries[at] = moved;
  }
}

// Stable. Halves that are already in order, or in the opposite order, cost no comparisons.
static void merge_sort(ranked* entries, Py_ssize_t count, ranked* spare) {
  if (count <= LONGEST_INSERTION) {
    insert_each(entries, count);
    return;
  }
  const Py_ssize_t half = count / 2;
  merge_sort(entries, half, spare);
  merge_sort(entries + half, count - half, spare);
  if (entries[half - 1].digit <= entries[half].digit) return;
  memcpy(spare, entries, (size_t)half * sizeof *spare);
  const ranked *left = spare, *left_end = spare + half, *right = entries + half, *right_end = entries + count;
  if (right_end[-1].digit < left->digit) {
    memmove(entries, right, (size_t)(count - half) * sizeof *entries);
    entries += count - half;
  } else {
    // Which side comes next cannot be predicted, so there is no branch on it.
    while (left != left_end && right != right_end) {
      const int takes_right = right->digit < left->digit;
      *entries++ = *(takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
  }
  memcpy(entries, left, (size_t)(left_end - left) * sizeof *entries);
}

// The entries tie in the columns before `column`, and in its first `offset` characters.
static void order_from(const ordering* order, ranked* entries, Py_ssize_t count, int column, Py_ssize_t offset) {
  const column_kind kind = order->columns[column];
  for (Py_ssize_t at = 0; at < count; ++at) {
    entries[at].digit = digit_of(part_of(order, entries[at].index, column), kind, offset) ^ order->flip;
  }
  merge_sort(entries, count, order->spare);
  const int is_last = column + 1 == order->column_count;
  if (is_last && kind != COLUMN_TEXTS) return;
  for (Py_ssize_t start = 0, end; start < count; start = end) {
    const uint64_t digit = entries[start].digit;
    for (end = start + 1; end < count && entries[end].digit == digit;) ++end;
    if (end - start == 1) continue;
    if (kind == COLUMN_TEXTS && (unsigned char)(digit ^ order->flip) > TEXT_STEP) {
      order_from(order, entries + start, end - start, column, offset + TEXT_STEP);
    } else if (!is_last) {
      order_from(order, entries + start, end - start, column + 1, 0);
    }
  }
}

int pyxc_order_by_keys(PyObject** items, PyObject** keys, Py_ssize_t count, int is_reversed) {
  ordering order = {.keys = keys, .flip = is_reversed ? ~UINT64_C(0) : 0};
  if (count < 2) return 1;
  ranked* entries = classify_keys(&order, count) ? PyMem_New(ranked, (size_t)(count + count / 2)) : NULL;
  if (!entries) return 0;
  order.spare = entries + count;
  for (Py_ssize_t at = 0; at < count; ++at) entries[at].index = at;
  order_from(&order, entries, count, 0, 0);
  for (Py_ssize_t at = 0; at < count; ++at) entries[at].item = items[entries[at].index];
  for (Py_ssize_t at = 0; at < count; ++at) items[at] = entries[at].item;
  PyMem_Free(entries);
  return 1;
}
