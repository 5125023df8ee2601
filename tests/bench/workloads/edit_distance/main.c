#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t seed = 12345;
static int next(void) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return (int)(seed >> 1);
}

static int min(int a, int b) { return a < b ? a : b; }

static int distance(const uint8_t *a, size_t a_len, const uint8_t *b, size_t b_len, int *table) {
    size_t width = b_len + 1;
    for (size_t j = 0; j < width; j++) table[j] = j;
    for (size_t i = 1; i <= a_len; i++) {
        table[i * width] = i;
        for (size_t j = 1; j < width; j++) {
            int cost = a[i - 1] == b[j - 1] ? 0 : 1;
            int replace = table[(i - 1) * width + j - 1] + cost;
            int delete = table[(i - 1) * width + j] + 1;
            int insert = table[i * width + j - 1] + 1;
            table[i * width + j] = min(min(replace, delete), insert);
        }
    }
    return table[a_len * width + b_len];
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    uint8_t *a = malloc(n), *b = malloc(n);
    for (int i = 0; i < n; i++) a[i] = next() % 4;
    for (int i = 0; i < n; i++) b[i] = next() % 4;
    int *table = calloc((n + 1) * (n + 1), sizeof *table);
    for (int r = 0; r < rounds; r++) {
        a[r % n] = next() % 4;
        check = check * 31 + distance(a, n, b, n, table);
    }
    free(table);
    free(b);
    free(a);
    printf("%d\n", check);
    return 0;
}
