// Sorts many short lists by insertion, each in a local array.
#include "gasm.h"

enum { LISTS = 1 << 19, LENGTH = 24 };

GASM_EXPORT uint32_t lists[LISTS][LENGTH];
GASM_EXPORT uint32_t sorted[LISTS][LENGTH];

GASM_ENTRY void sort(void) {
  uint32_t list = gasm_global_invocation_id_x();
  if (list >= LISTS) return;
  uint32_t items[LENGTH];
  for (int i = 0; i < LENGTH; i++) {
    uint32_t item = lists[list][i];
    int slot = i;
    for (; slot > 0 && items[slot - 1] > item; slot--) items[slot] = items[slot - 1];
    items[slot] = item;
  }
  for (int i = 0; i < LENGTH; i++) sorted[list][i] = items[i];
}
