#include <stdio.h>
#include <stdlib.h>

typedef struct { int x, y; } Pair;

int combine(int a, int b);
Pair advance(Pair pair, int step);

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]);
    Pair pair = {1, 2};
    for (int i = 0; i < n; i++) pair = advance(pair, combine(i, n));
    printf("%d %d\n", pair.x, pair.y);
    return 0;
}
