/* Each way to declare a function, and to pass it something. */
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Counter Counter;
Counter* newCounter(int start);
int bump(Counter*);

typedef enum { RED, GREEN = 5, BLUE } Colour;
enum Sign { NEGATIVE = -1, POSITIVE = 1 };
Colour after(Colour colour, enum Sign sign);

typedef struct {
  float x, y;
} Point;
typedef union {
  long whole;
  double real;
} Either;
typedef struct {
  float scale;
  unsigned mode : 3;
  int bias : 5;
} Options;
typedef struct {
  long double precise;
  int count;
} Large;
Point swap(Point point);
Either negate(Either either);
Options flip(Options options);
Large recount(Large large);

typedef int Step(int);
typedef int Triple[3];
int apply(Step step, Step* again, int (*last)(int), int start);
int total(const Triple triple, size_t count, const int items[count], int grid[][2]);
int addAll(int count, ...);
int addList(int count, va_list list);

int versioned(void);
int versioned(void) __asm__("versioned_2");
int modern(void);
int old(void);
#define old modern

int widen(char letter);
