/* Structs and unions whose layout takes care to repeat. */
#include <stdbool.h>
#include <stdint.h>

struct Plain {
  char tag;
  double weight;
  short counts[3][2];
};
struct __attribute__((packed)) Packed {
  char tag;
  int size;
  double weight;
};
struct PartlyPacked {
  char tag;
  int size __attribute__((packed));
  int next;
};
#pragma pack(push, 2)
struct PackedToTwo {
  char tag;
  int size;
  long long total;
  char last;
};
#pragma pack(pop)
struct __attribute__((aligned(32))) Aligned {
  int size;
};
struct AlignedField {
  char tag;
  _Alignas(16) int size;
  char last;
};
struct __attribute__((packed)) HoldsAligned {
  char tag;
  struct Aligned inner;
};
struct Flexible {
  char length;
  long long items[];
};
struct Empty {};
struct HasEmpty {
  char tag;
  struct Empty nothing;
  int none[0];
};
struct Wide {
  char tag;
  long double precise;
  __int128 huge;
  _Complex float wave;
  char last;
};
struct Atomic {
  char tag;
  _Atomic int count;
};

typedef int Unaligned __attribute__((aligned(1)));
typedef int Overaligned __attribute__((aligned(16)));
struct Realigned {
  char tag;
  Unaligned low;
  Overaligned high;
  Unaligned many[2];
  char last;
};

typedef float Four __attribute__((vector_size(16)));
typedef float Eight __attribute__((vector_size(32)));
struct Vectors {
  char tag;
  Four four;
  Eight eight;
  char last;
};

union Number {
  char bytes[9];
  double real;
  int whole;
};
union __attribute__((packed)) PackedUnion {
  char bytes[5];
  int whole;
};
struct Switch {
  bool on;
  bool others[2];
  int level;
};
union Setting {
  bool flag;
  struct Switch control;
};

struct Anonymous {
  int kind;
  union {
    struct {
      short x, y;
    };
    double radius;
  };
  struct {
    char name[3];
  } label, labels[2], *next;
  struct Nested {
    int depth;
  } nested;
  enum { LEFT, RIGHT } side;
};

enum __attribute__((packed)) Small { TINY = 1 };
enum Large { HUGE_ONE = 1ull << 40 };
struct Enums {
  enum Small small;
  enum Large large;
};

struct Flags {
  unsigned ready : 1;
  int offset : 7;
  unsigned : 3;
  unsigned mode : 13;
  char between;
  bool on : 1;
  int : 0;
  long long wide : 41;
  enum Small small : 2;
  signed char last : 1;
};
struct __attribute__((packed)) Straddling {
  unsigned char low : 3;
  uint64_t whole : 64;
  int high : 9;
};
struct TrailingBits {
  char tag;
  unsigned : 20;
};
union Register {
  uint32_t all;
  unsigned low : 4;
  int twelve : 12;
  struct {
    unsigned a : 5, b : 27;
  };
};

struct Callbacks {
  int (*compare)(const void*, const void*);
  void (*handlers[2])(int);
  int (*(*factory)(void))(int);
  int (*log)(const char*, ...);
  void (*visit)(struct Callbacks);
  int (*rows)[4];
};
