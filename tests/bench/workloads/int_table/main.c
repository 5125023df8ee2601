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

typedef struct { int key, count; } Slot;
typedef struct { Slot *slots; size_t size, used; } Table;

static size_t find(const Slot *slots, size_t size, int key) {
    size_t mask = size - 1;
    uint32_t h = (uint32_t)key * 0x9E3779B1;
    size_t i = (h ^ h >> 16) & mask;
    while (slots[i].key != 0 && slots[i].key != key) i = (i + 1) & mask;
    return i;
}

static void grow(Table *table) {
    Slot *bigger = calloc(2 * table->size, sizeof *bigger);
    for (size_t i = 0; i < table->size; i++) {
        Slot slot = table->slots[i];
        if (slot.key != 0) bigger[find(bigger, 2 * table->size, slot.key)] = slot;
    }
    free(table->slots);
    table->slots = bigger;
    table->size *= 2;
}

static void add(Table *table, int key) {
    if (2 * table->used >= table->size) grow(table);
    size_t i = find(table->slots, table->size, key);
    if (table->slots[i].key == 0) {
        table->slots[i].key = key;
        table->used++;
    }
    table->slots[i].count++;
}

static int count(const Table *table, int key) {
    return table->slots[find(table->slots, table->size, key)].count;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    for (int r = 0; r < rounds; r++) {
        Table table = {calloc(16, sizeof(Slot)), 16, 0};
        for (int i = 0; i < n; i++) add(&table, 1 + next() % n);
        int total = table.used;
        for (int i = 0; i < n; i++) total += count(&table, 1 + next() % n);
        check = check * 31 + total;
        free(table.slots);
    }
    printf("%d\n", check);
    return 0;
}
