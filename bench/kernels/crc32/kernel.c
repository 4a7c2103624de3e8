// A table-driven CRC of each 64-byte record. The host supplies the table.
#include "gasm.h"

enum { RECORDS = 1 << 20, RECORD_BYTES = 64 };

GASM_EXPORT uint32_t table[256];
GASM_EXPORT uint8_t records[RECORDS][RECORD_BYTES];
GASM_EXPORT uint32_t checksums[RECORDS];

GASM_ENTRY void crc32(void) {
  uint32_t record = gasm_global_invocation_id_x();
  if (record >= RECORDS) return;
  uint32_t crc = ~0u;
  for (int i = 0; i < RECORD_BYTES; i++) crc = table[(crc ^ records[record][i]) & 0xff] ^ crc >> 8;
  checksums[record] = ~crc;
}
