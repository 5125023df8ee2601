#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 200003, LANES = 32 };

__attribute__((noinline)) int position(const char *text, int length, char wanted) {
    __m256i pattern = _mm256_set1_epi8(wanted);
    long at = 0;
    for (; at <= length - LANES; at += LANES) {
        __m256i block = _mm256_loadu_si256((const __m256i *)(text + at));
        unsigned hits = _mm256_movemask_epi8(_mm256_cmpeq_epi8(block, pattern));
        if (hits != 0) return at + __builtin_ctz(hits);
    }
    while (at < length && text[at] != wanted) at++;
    return at;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]);
    char *text = malloc(LENGTH);
    for (int i = 0; i < LENGTH; i++) text[i] = 'a' + i % 26;
    long long total = 0;
    for (int r = 0; r < n; r++) {
        int planted = r * 7919 % LENGTH;
        char letter = text[planted];
        text[planted] = '!';
        total += position(text, LENGTH, '!');
        text[planted] = letter;
    }
    printf("%lld\n", total);
    return 0;
}
