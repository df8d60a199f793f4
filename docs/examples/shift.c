#include <stdio.h>
#include <string.h>

void fill_and_shift(char *p, int x) {
  memset(p, x, 32);
  memmove(p, p + 1, 32);
}

int main(void) {
  char bytes[40] = {0};
  fill_and_shift(bytes, 7);
  printf("%d\n", bytes[31]); // 0, but clang 22 at -O2 makes it 7
}
