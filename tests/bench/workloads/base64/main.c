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

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode(const uint8_t *data, size_t length, uint8_t *text) {
    for (size_t i = 0; i < length / 3; i++) {
        int word = data[3 * i] << 16 | data[3 * i + 1] << 8 | data[3 * i + 2];
        text[4 * i] = ALPHABET[word >> 18];
        text[4 * i + 1] = ALPHABET[word >> 12 & 63];
        text[4 * i + 2] = ALPHABET[word >> 6 & 63];
        text[4 * i + 3] = ALPHABET[word & 63];
    }
}

static bool decode(const uint8_t *text, size_t length, const uint8_t *values, uint8_t *data) {
    for (size_t i = 0; i < length / 4; i++) {
        int a = values[text[4 * i]];
        int b = values[text[4 * i + 1]];
        int c = values[text[4 * i + 2]];
        int d = values[text[4 * i + 3]];
        if ((a | b | c | d) > 63) return false;
        int word = a << 18 | b << 12 | c << 6 | d;
        data[3 * i] = word >> 16;
        data[3 * i + 1] = word >> 8;
        data[3 * i + 2] = word;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    uint8_t values[256];
    for (int i = 0; i < 256; i++) values[i] = 255;
    for (int i = 0; i < 64; i++) values[(uint8_t)ALPHABET[i]] = i;
    uint8_t *data = malloc(3 * n), *text = calloc(4, n), *decoded = calloc(3, n);
    for (int i = 0; i < 3 * n; i++) data[i] = next();
    for (int r = 0; r < rounds; r++) {
        encode(data, 3 * n, text);
        if (!decode(text, 4 * n, values, decoded)) return 1;
        int at = next() % n;
        check = check * 31 + text[4 * at] + decoded[3 * at];
        data[3 * at]++;
    }
    free(decoded);
    free(text);
    free(data);
    printf("%d\n", check);
    return 0;
}
