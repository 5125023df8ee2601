typedef struct { int x, y; } Pair;

int combine(int a, int b) { return a ^ (b >> 3); }

Pair advance(Pair pair, int step) { return (Pair){pair.y, pair.x + step}; }
