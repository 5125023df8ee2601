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

typedef struct { int n; int *starts, *targets; } Graph;

static int total_hops(const Graph *graph, int source) {
    int n = graph->n;
    int *hops = malloc(n * sizeof *hops), *queue = malloc(n * sizeof *queue);
    for (int i = 0; i < n; i++) hops[i] = -1;
    int total = 0, head = 0, tail = 0;
    hops[source] = 0;
    queue[tail++] = source;
    while (head < tail) {
        int node = queue[head++];
        total += hops[node];
        for (int edge = graph->starts[node], end = graph->starts[node + 1]; edge < end; edge++) {
            int target = graph->targets[edge];
            if (hops[target] < 0) {
                hops[target] = hops[node] + 1;
                queue[tail++] = target;
            }
        }
    }
    free(queue);
    free(hops);
    return total;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = atoi(argv[1]), rounds = atoi(argv[2]);
    int check = 0;
    Graph graph = {n, malloc((n + 1) * sizeof(int)), malloc(6 * n * sizeof(int))};
    int edges = graph.starts[0] = 0;
    for (int node = 0; node < n; node++) {
        int degree = 2 + next() % 5;
        for (int k = 0; k < degree; k++) graph.targets[edges++] = next() % n;
        graph.starts[node + 1] = edges;
    }
    for (int r = 0; r < rounds; r++) check = check * 31 + total_hops(&graph, next() % n);
    free(graph.targets);
    free(graph.starts);
    printf("%d\n", check);
    return 0;
}
