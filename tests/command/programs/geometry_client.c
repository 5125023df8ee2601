// Calls every export of geometry.glen. This file is both C and C++.
#include "libgeometry.h"

// A header may be included twice.
#include "libgeometry.h"

#include <stdio.h>

int main(void) {
  Box box = {{1.0, 2.0}, {4.0, 6.0}};
  Point middle = midpoint(box.low, box.high);
  printf("%.1f %.1f %.1f\n", area(box), middle.x, middle.y);

  int32_t lengths[] = {3, 1, 3, 2};
  scaleAll(lengths, 4, 10);
  printf("%d %d %d\n", lengths[3], countDistinct(lengths, 4), labelLength(120));
  return 0;
}
