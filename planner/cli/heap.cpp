#include "cli/heap.h"

#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace ciplan::cli {

// Each call is only advice: the program is right whether or not it is taken.
void expect_large_heap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr int large_page = 2 << 20;
  constexpr int reserve = 32 * large_page;  // Address space, which costs nothing until it is written to.
  mallopt(M_TOP_PAD, reserve);
  mallopt(M_TRIM_THRESHOLD, 2 * reserve);
  mallopt(M_MMAP_THRESHOLD, reserve / 2);
  char* const end = static_cast<char*>(sbrk(0));
  void* volatile const makes_the_heap_grow = std::malloc(reserve / 4);
  std::free(makes_the_heap_grow);
  madvise(end + large_page - (reinterpret_cast<uintptr_t>(end) % large_page), reserve, MADV_HUGEPAGE);
#endif
}

}  // namespace ciplan::cli
