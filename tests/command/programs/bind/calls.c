#include "calls.h"

#undef old
struct Counter { int count; };

Counter* newCounter(int start) {
  static Counter counter;
  counter.count = start;
  return &counter;
}
int bump(Counter* counter) { return ++counter->count; }
Colour after(Colour colour, enum Sign sign) { return colour + sign; }
Point swap(Point point) { return (Point){point.y, point.x}; }
Either negate(Either either) { return (Either){.real = -either.real}; }
Options flip(Options options) { return (Options){-options.scale, options.mode + 1, -options.bias}; }
Large recount(Large large) { return (Large){1, large.count + 1}; }
int apply(Step step, Step* again, int (*last)(int), int start) { return last(again(step(start))); }
int total(const Triple triple, size_t count, const int items[count], int grid[][2]) {
  return triple[2] + items[count - 1] + grid[1][1];
}
int addList(int count, va_list list) {
  return count == 0 ? 0 : va_arg(list, int) + addList(count - 1, list);
}
int addAll(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = addList(count, list);
  va_end(list);
  return sum;
}
int versioned(void) { return 2; }
int modern(void) { return 20; }
int old(void) { return 10; }
int widen(char letter) { return letter; }
