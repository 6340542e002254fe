// The errors of loops over whole arrays, in NumPy's words, which programs match on.
#include "pyxc/map.h"

#include "view_slice.h"

enum { LONGEST_SHAPES = 1024 };

// Appends as much as fits.
static void append_text(char* text, const char* format, Py_ssize_t number) {
  const size_t length = strlen(text);
  PyOS_snprintf(text + length, LONGEST_SHAPES - length, format, number);
}

static const Py_ssize_t* next_shape(const Py_ssize_t* shape) { return shape + 1 + shape[0]; }

static void append_shape(char* text, const Py_ssize_t* shape) {
  append_text(text, "(", 0);
  for (Py_ssize_t axis = 1; axis <= shape[0]; axis++) append_text(text, axis == 1 ? "%zd" : ",%zd", shape[axis]);
  append_text(text, shape[0] == 1 ? ",)" : ")", 0);
}

// Gives whether the shapes broadcast, and if so to which.
static int broadcast_shapes(const Py_ssize_t* shapes, const Py_ssize_t* end, Py_ssize_t* result) {
  result[0] = 0;
  for (const Py_ssize_t* each = shapes; each < end; each = next_shape(each)) result[0] = Py_MAX(result[0], each[0]);
  for (Py_ssize_t axis = 1; axis <= result[0]; axis++) result[axis] = 1;
  for (const Py_ssize_t* each = shapes; each < end; each = next_shape(each)) {
    for (Py_ssize_t axis = 1; axis <= each[0]; axis++) {
      Py_ssize_t* extent = result + result[0] - each[0] + axis;
      if (*extent == 1) *extent = each[axis];
      if (each[axis] != 1 && each[axis] != *extent) return 0;
    }
  }
  return 1;
}

void pyxc_raise_shapes_at(int form, const Py_ssize_t* shapes, const Py_ssize_t* end) {
  char first[LONGEST_SHAPES] = "", second[LONGEST_SHAPES] = "";
  const Py_ssize_t* target = shapes;
  while (next_shape(target) < end) target = next_shape(target);
  Py_ssize_t broadcast[1 + PYXC_MAX_AXES];
  const char* format = "operands could not be broadcast together with shapes %s%s";
  if (form == PYXC_SHAPES_OF_ASSIGNMENT) {
    format = "could not broadcast input array from shape %s into shape %s";
    append_shape(first, shapes);
    append_shape(second, target);
  } else if (form == PYXC_SHAPES_WITH_OUTPUT && broadcast_shapes(shapes, end, broadcast)) {
    format = "non-broadcastable output operand with shape %s doesn't match the broadcast shape %s";
    append_shape(first, target);
    append_shape(second, broadcast);
  } else {
    for (const Py_ssize_t* each = shapes; each < end; each = next_shape(each)) {
      append_shape(first, each);
      append_text(first, " ", 0);
    }
  }
  pyxc_view_raise(PyExc_ValueError, format, first, second);
}

void pyxc_raise_negative_extent(void) { pyxc_view_raise(PyExc_ValueError, "negative dimensions are not allowed"); }
