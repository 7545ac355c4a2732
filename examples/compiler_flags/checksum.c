// A few milliseconds of arithmetic, whose speed depends on how it is compiled.

#include <stdint.h>
#include <stdio.h>

enum { words = 4096, passes = 1000 };

static uint32_t mixed(uint32_t word) {
  return (word ^ (word >> 7)) * 33 + 1;
}

int main(void) {
  static uint32_t block[words];
  uint32_t sum = 0;
  for (int pass = 0; pass < passes; ++pass)
    for (uint32_t i = 0; i < words; ++i) {
      block[i] = mixed(block[i] + i);
      sum += block[i];
    }
  printf("%u\n", sum);
  return 0;
}
