// Mersenne Twister (MT19937), drawn from as NumPy's legacy generator and Python's are; see pyxc/random.h.
#include "pyxc/random.h"

#include <math.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum { WORDS = 624, MIDDLE = 397, LANES = 4 };

typedef struct {
  uint32_t words[WORDS + LANES];  // those past the end repeat the first
  uint32_t tempered[WORDS];
  int unread;  // of those
  int is_seeded;
  int has_normal;  // normal deviates come in pairs
  double normal;
} Generator;

// What the capsule holds: the accessor of the first module that asked. Change the name if `Generator` changes.
typedef struct {
  Generator* (*of_this_thread)(void);
} Provider;
static const char capsule_name[] = "pyxc.random.1";

static Generator* own_generators(void) {
  static __thread Generator generators[PYXC_RANDOM_STREAMS];
  return generators;
}

// Otherwise a forked child would repeat its parent's numbers.
static void forget_seeds(void) {
  for (int stream = 0; stream < PYXC_RANDOM_STREAMS; ++stream) own_generators()[stream].is_seeded = 0;
}

// With no memory for a capsule, this module keeps to its own generators.
static const Provider* shared_provider(void) {
  static const Provider own = {own_generators};
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject* shared = PyInterpreterState_GetDict(PyInterpreterState_Get());
  PyObject* found = shared ? PyDict_GetItemString(shared, capsule_name) : NULL;
  const Provider* provider = &own;
  if (PyCapsule_IsValid(found, capsule_name)) {
    provider = PyCapsule_GetPointer(found, capsule_name);
  } else {
    PyObject* capsule = PyCapsule_New((void*)&own, capsule_name, NULL);
    if (!capsule || !shared || PyDict_SetItemString(shared, capsule_name, capsule) < 0) PyErr_Clear();
    Py_XDECREF(capsule);
    pthread_atfork(NULL, NULL, forget_seeds);
  }
  PyGILState_Release(gil);
  return provider;
}

static Generator* find_generator(int stream) {
  static const Provider* known_provider;
  static __thread Generator* generators;
  if (PYXC_UNLIKELY(!generators)) {
    const Provider* provider = __atomic_load_n(&known_provider, __ATOMIC_ACQUIRE);
    if (!provider) provider = shared_provider();
    __atomic_store_n(&known_provider, provider, __ATOMIC_RELEASE);
    generators = provider->of_this_thread();
  }
  return &generators[stream];
}

static void seed_with(Generator* generator, uint32_t seed) {
  for (uint32_t index = 0; index < WORDS; ++index) {
    generator->words[index] = seed;
    seed = 1812433253U * (seed ^ (seed >> 30U)) + index + 1;
  }
  generator->unread = generator->has_normal = 0;
  generator->is_seeded = 1;
}

static PYXC_NOINLINE PYXC_COLD void seed_from_system(Generator* generator) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  seed_with(generator, (uint32_t)now.tv_nsec ^ (uint32_t)getpid() ^ (uint32_t)(uintptr_t)generator);
  uint32_t entropy[64];  // the most that one call gives
  if (getentropy(entropy, sizeof entropy) != 0) return;
  for (size_t index = 0; index < WORDS; ++index) generator->words[index] ^= entropy[index % Py_ARRAY_LENGTH(entropy)];
}

static Generator* seeded_generator(int stream) {
  Generator* generator = find_generator(stream);
  if (PYXC_UNLIKELY(!generator->is_seeded)) seed_from_system(generator);
  return generator;
}

typedef uint32_t Lanes __attribute__((vector_size(LANES * sizeof(uint32_t)), aligned(sizeof(uint32_t)), may_alias));

static PYXC_NOINLINE void refill(Generator* generator) {
  uint32_t* words = generator->words;
  for (int index = 0; index < WORDS; index += LANES) {
    const Lanes joined = (*(Lanes*)&words[index] & 0x80000000U) | (*(Lanes*)&words[index + 1] & 0x7fffffffU);
    const int distant = index + MIDDLE < WORDS ? index + MIDDLE : index + MIDDLE - WORDS;
    Lanes fresh = *(Lanes*)&words[distant] ^ (joined >> 1U) ^ (-(joined & 1U) & 0x9908b0dfU);
    *(Lanes*)&words[index] = fresh;
    if (index == 0) *(Lanes*)&words[WORDS] = fresh;
    fresh ^= fresh >> 11U;
    fresh ^= (fresh << 7U) & 0x9d2c5680U;
    fresh ^= (fresh << 15U) & 0xefc60000U;
    *(Lanes*)&generator->tempered[index] = fresh ^ (fresh >> 18U);
  }
  generator->unread = WORDS;
}

PYXC_INLINE uint32_t next_word(Generator* generator) {
  if (PYXC_UNLIKELY(generator->unread == 0)) refill(generator);
  return generator->tempered[WORDS - generator->unread--];
}

PYXC_INLINE double next_uniform(Generator* generator) {
  const uint64_t high = next_word(generator) >> 5U;
  const uint64_t low = next_word(generator) >> 6U;
  return (double)(int64_t)(high << 26U | low) * 0x1p-53;
}

// NumPy draws the high word first and keeps the low bits; Python draws the low word first and keeps the high bits.
PYXC_INLINE uint64_t next_bits(Generator* generator, int stream, unsigned count) {
  const uint64_t first = next_word(generator);
  if (stream == PYXC_RANDOM_NUMPY) {
    return (count <= 32 ? first : first << 32U | next_word(generator)) & (UINT64_MAX >> (64 - count));
  }
  return count <= 32 ? first >> (32 - count) : (uint64_t)next_word(generator) >> (64 - count) << 32U | first;
}

void pyxc_random_seed(int stream, uint32_t seed) { seed_with(find_generator(stream), seed); }

double pyxc_random_uniform(int stream) { return next_uniform(seeded_generator(stream)); }

uint64_t pyxc_random_bits(int stream, int count) {
  return next_bits(seeded_generator(stream), stream, (unsigned)count);
}

uint64_t pyxc_random_below(int stream, uint64_t limit) {
  const uint64_t widest = stream == PYXC_RANDOM_NUMPY ? limit - 1 : limit;
  if (widest == 0) return 0;
  Generator* generator = seeded_generator(stream);
  const unsigned count = 64 - (unsigned)__builtin_clzll(widest);
  uint64_t drawn;
  do drawn = next_bits(generator, stream, count);
  while (drawn >= limit);
  return drawn;
}

void pyxc_random_fill_uniform(double* out, int64_t count) {
  Generator* generator = seeded_generator(PYXC_RANDOM_NUMPY);
  for (int64_t index = 0; index < count; ++index) out[index] = next_uniform(generator);
}

void pyxc_random_fill_below(uint64_t* out, int64_t count, uint64_t limit) {
  if (limit == 1) {
    memset(out, 0, (size_t)count * sizeof *out);
    return;
  }
  Generator* generator = seeded_generator(PYXC_RANDOM_NUMPY);
  const unsigned bits = 64 - (unsigned)__builtin_clzll(limit - 1);
  // A draw that is too large is overwritten, which spares a branch that could not be predicted.
  for (int64_t index = 0; index < count;) {
    const uint64_t drawn = out[index] = next_bits(generator, PYXC_RANDOM_NUMPY, bits);
    index += drawn < limit;
  }
}

// Marsaglia's polar method.
double pyxc_random_normal(int stream) {
  Generator* generator = seeded_generator(stream);
  generator->has_normal = !generator->has_normal;
  if (!generator->has_normal) return generator->normal;
  double x, y, square;
  do {
    x = 2 * next_uniform(generator) - 1;
    y = 2 * next_uniform(generator) - 1;
    square = x * x + y * y;
  } while (square >= 1 || square == 0);
  const double scale = sqrt(-2 * log(square) / square);
  generator->normal = scale * x;
  return scale * y;
}
