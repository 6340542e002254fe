/* The corners of C that a declaration file has no direct words for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define SMALL 3
#define NEGATIVE (-SMALL * 2)
#define HUGE_MASK 0xffffffffffffffffULL
#define RATIO 0.25f
#define GREETING \
  "hel"          \
  "lo"
#define NOTHING ((void*)0)
#define OPEN_BLOCK {
#define USES_OPEN_BLOCK OPEN_BLOCK
#define VALUE_AFTER_THE_BLOCK 7

enum colour { RED, GREEN = 5, BLUE };
#define GREEN GREEN
typedef enum { OFF, ON } state;
enum { None = 11 };

typedef struct node node;
struct node {
  node* next;
  int from;
  unsigned flag : 1;
  union {
    int32_t whole;
    uint8_t bytes[4];
  };
  struct {
    double x, y;
  } points[2];
  __int128 too_wide;
};

typedef struct {
  int secret;
} * handle;

struct size {
  int bytes;
};
static inline int size(const struct size* in) { return in->bytes; }

typedef int operation(int);
static inline int twice(int value) { return 2 * value; }
static inline operation* chosen(void) { return twice; }
static inline int (*chosen_directly(int unused))(int) { return unused ? NULL : twice; }
static inline int apply(operation function, int lambda) { return function(lambda); }
static inline int sum(const int values[], size_t count) {
  return count == 0 ? 0 : *values + sum(values + 1, count - 1);
}
static inline bool is_standard_output(FILE* file) { return file == stdout; }
static inline int reveal(handle given) { return given == NULL ? -1 : given->secret; }
static inline int value_of(enum colour given) { return (int)given; }

#define doubled twice
#define apply_twice(value) (apply(twice, (value)))

static int counter = 1;
#define current_count (counter)
