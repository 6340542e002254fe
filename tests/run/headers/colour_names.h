/* A second header, which shares the types of the first. */
#include "oddities.h"

static inline const char* name_of(enum colour given) { return given == BLUE ? "blue" : "other"; }
static inline void paint(enum colour* target) { *target = BLUE; }
