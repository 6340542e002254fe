// The program's `operator new`. A translation makes millions of small nodes and frees most of them at its end, which
// cost a third of its time in malloc and as much again in page faults. Here each thread cuts blocks in turn from huge
// pages, and keeps those that are freed in a list for each size. Only large blocks go back to the system.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>

// The sanitizers must see every block.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PYXC_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define PYXC_SANITIZED
#endif
#endif

#ifndef PYXC_SANITIZED

namespace {

constexpr size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kHugePage = size_t{2} << 20U;
constexpr size_t kLargestPooled = kHugePage;
constexpr size_t kCacheLine = 64;
constexpr size_t kAhead = 16 * kCacheLine;  // Fresh memory is fetched so far before it is given out.

// The word before each block holds its class of size, or this.
constexpr size_t kFromMalloc = 0;
constexpr size_t kHeader = sizeof(size_t);

// Sizes, header included, go up in steps of the alignment to here, and then in eight steps for each doubling.
constexpr size_t kFineLimit = 16 * kAlignment;
constexpr size_t kClasses = 16 + 8 * std::bit_width(kLargestPooled / kFineLimit) + 1;

struct FreeBlock {
  FreeBlock* next;
};

struct Pool {
  char* next = nullptr;
  size_t left = 0;
  FreeBlock* freed[kClasses] = {};
};

constinit thread_local Pool pool;

size_t& header_of(void* block) { return static_cast<size_t*>(block)[-1]; }

// Rounds `size` up to the largest of its class, which it gives.
size_t classify(size_t& size) {
  const size_t doublings = std::bit_width((size - 1) / kFineLimit);
  const size_t steps = (size - 1) / kAlignment >> doublings;
  size = (steps + 1) * kAlignment << doublings;
  return 8 * doublings + steps + 1;
}

void refill() {
  // One page more than is needed, so that a huge one lies inside. The rest is never touched.
  constexpr size_t kChunk = 8 * kHugePage;
  void* mapped = mmap(nullptr, kChunk + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  char* start = static_cast<char*>(mapped) + (-reinterpret_cast<uintptr_t>(mapped) & (kHugePage - 1));
  // A thread that does little should not pay for clearing a huge page.
  const size_t ordinary = pool.next == nullptr ? kHugePage / 8 : 0;
  if (ordinary != 0) start += kHugePage - ordinary;
  const size_t size = ordinary != 0 ? ordinary + kChunk - kHugePage : kChunk;
  madvise(start + ordinary, size - ordinary, MADV_HUGEPAGE);
  pool.next = start + kAlignment;
  pool.left = size - kAlignment;
}

void* allocate_large(size_t size) {
  char* start = size < SIZE_MAX - kAlignment ? static_cast<char*>(malloc(size + kAlignment)) : nullptr;
  if (start == nullptr) throw std::bad_alloc();
  header_of(start + kAlignment) = kFromMalloc;
  return start + kAlignment;
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargestPooled) return allocate_large(size);
  size += kHeader;
  const size_t size_class = classify(size);
  if (FreeBlock* block = pool.freed[size_class]) {
    pool.freed[size_class] = block->next;
    __builtin_prefetch(block->next, 1);
    return block;
  }
  if (pool.left < size) refill();
  char* block = pool.next;
  pool.next += size;
  pool.left -= size;
  for (size_t line = 0; line < std::min(size, kAhead); line += kCacheLine)
    __builtin_prefetch(pool.next + kAhead - line, 1);
  header_of(block) = size_class;
  return block;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  const size_t size_class = header_of(block);
  if (size_class == kFromMalloc) return free(static_cast<char*>(block) - kAlignment);
  pool.freed[size_class] = new (block) FreeBlock{pool.freed[size_class]};
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

#endif
