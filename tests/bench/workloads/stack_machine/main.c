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

typedef enum { PUSH, GET, SET, LOAD, STORE, ADD, MUL, JUMP_IF_LESS, HALT } Tag;
typedef struct { Tag tag; int operand; } Op;

__attribute__((noinline)) static int run(const Op *code, int *memory) {
    int stack[64] = {0}, variables[4] = {0};
    size_t top = 0, pc = 0;
    for (;;) {
        Op op = code[pc++];
        switch (op.tag) {
        case PUSH: stack[top++] = op.operand; break;
        case GET: stack[top++] = variables[op.operand]; break;
        case SET: variables[op.operand] = stack[--top]; break;
        case LOAD: stack[top - 1] = memory[stack[top - 1]]; break;
        case STORE: top -= 2; memory[stack[top + 1]] = stack[top]; break;
        case ADD: top--; stack[top - 1] += stack[top]; break;
        case MUL: top--; stack[top - 1] *= stack[top]; break;
        case JUMP_IF_LESS:
            top -= 2;
            if (stack[top] < stack[top + 1]) pc = op.operand;
            break;
        case HALT: return stack[top - 1];
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    Op code[] = {
        {PUSH, 0}, {SET, 0}, {PUSH, 0}, {SET, 1},
        {GET, 1}, {GET, 0}, {LOAD, 0}, {ADD, 0}, {SET, 1},
        {GET, 1}, {PUSH, 31}, {MUL, 0}, {GET, 0}, {STORE, 0},
        {GET, 0}, {PUSH, 1}, {ADD, 0}, {SET, 0},
        {GET, 0}, {PUSH, n}, {JUMP_IF_LESS, 4},
        {GET, 1}, {HALT, 0},
    };
    int *memory = malloc(n * sizeof *memory);
    for (int i = 0; i < n; i++) memory[i] = next();
    for (int r = 0; r < rounds; r++) check = check * 31 + run(code, memory);
    free(memory);
    printf("%d\n", check);
    return 0;
}
