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

static void step(const double *from, double *to, size_t n) {
    for (size_t y = 1; y < n - 1; y++) {
        for (size_t x = 1; x < n - 1; x++) {
            size_t i = y * n + x;
            double around = from[i - 1] + from[i + 1] + from[i - n] + from[i + n];
            to[i] = from[i] + 0.2 * (around - 4.0 * from[i]);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    double *plate = malloc(n * n * sizeof *plate), *spare = malloc(n * n * sizeof *spare);
    for (int i = 0; i < n * n; i++) plate[i] = next() % 1000;
    for (int i = 0; i < n * n; i++) spare[i] = plate[i];
    for (int r = 0; r < rounds; r++) {
        step(plate, spare, n);
        double *old = plate;
        plate = spare;
        spare = old;
    }
    for (int i = 0; i < n * n; i++) check = check * 31 + (int)(plate[i] * 1000.0);
    free(spare);
    free(plate);
    printf("%d\n", check);
    return 0;
}
