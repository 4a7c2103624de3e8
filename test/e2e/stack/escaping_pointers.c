// Pointers to locals that are stored in the frame and in shared memory, and compared.
#include "common.h"

typedef struct Node {
  struct Node* next;
  uint32_t value;
} Node;

static Node* volatile mailbox[kItems];

NOINLINE static uint32_t walkFromMailbox(uint32_t id) {
  uint32_t hash = 0;
  for (Node* node = mailbox[id]; node; node = node->next) hash = stir(hash, node->value++);
  return hash;
}

static uint32_t compute(uint32_t id) {
  Node nodes[7];
  Node* head = 0;
  for (uint32_t n = 0; n < 7; n++) {
    Node* node = &nodes[(id + 3 * n) % 7];
    *node = (Node){head, id + n};
    head = node;
  }
  mailbox[id] = head;
  uint32_t hash = walkFromMailbox(id);
  // Where a frame lies is the compiler's choice, so no address may stay in memory.
  mailbox[id] = 0;
  return stir(hash, nodes[id % 7].value) + (uint32_t)(head - nodes) + (head < head->next);
}
