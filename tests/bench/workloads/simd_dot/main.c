#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 4099, LANES = 8 };

__attribute__((noinline)) float dot(const float *a, const float *b, int length) {
    __m256 sums = _mm256_setzero_ps();
    long at = 0;
    for (; at <= length - LANES; at += LANES)
        sums = _mm256_add_ps(sums, _mm256_mul_ps(_mm256_loadu_ps(a + at), _mm256_loadu_ps(b + at)));
    float total = 0;
    for (int lane = 0; lane < LANES; lane++) total += sums[lane];
    for (; at < length; at++) total += a[at] * b[at];
    return total;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]);
    float *a = malloc(LENGTH * sizeof *a), *b = malloc(LENGTH * sizeof *b);
    for (int i = 0; i < LENGTH; i++) {
        a[i] = i % 7;
        b[i] = i % 11;
    }
    long long total = 0;
    for (int r = 0; r < n; r++) {
        a[r % LENGTH] = r % 13;
        total += (long long)dot(a, b, LENGTH);
    }
    printf("%lld\n", total);
    return 0;
}
