#include <stdio.h>
#include <stdlib.h>

enum { TOWNS = 20000, ROADS = 4 };

typedef struct Town Town;
typedef struct { int length; Town *to[]; } Roads;
struct Town { int id, toll; Roads *roads; };

static Town **new_towns(void) {
    Town **towns = malloc(TOWNS * sizeof *towns);
    for (int i = 0; i < TOWNS; i++) {
        towns[i] = malloc(sizeof(Town));
        *towns[i] = (Town){i, i * 37 % 101, calloc(1, sizeof(Roads) + ROADS * sizeof(Town *))};
    }
    for (int i = 0; i < TOWNS; i++) {
        Roads *roads = towns[i]->roads;
        for (int k = 0; k < ROADS; k++)
            roads->to[roads->length++] = towns[(i * (7919 + 104 * k) + k + 1) % TOWNS];
    }
    return towns;
}

static int search(const Town *start) {
    int *distances = malloc(TOWNS * sizeof *distances);
    for (int i = 0; i < TOWNS; i++) distances[i] = -1;
    const Town **queue = malloc(TOWNS * sizeof *queue);
    int length = 0, total = 0;
    distances[start->id] = 0;
    queue[length++] = start;
    for (int head = 0; head < length; head++) {
        const Town *town = queue[head];
        int distance = distances[town->id];
        total += town->toll * distance;
        for (int k = 0; k < town->roads->length; k++) {
            const Town *neighbour = town->roads->to[k];
            if (distances[neighbour->id] < 0) {
                distances[neighbour->id] = distance + 1;
                queue[length++] = neighbour;
            }
            total += neighbour->toll;
        }
    }
    free(queue);
    free(distances);
    return total;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]), check = 0;
    Town **towns = new_towns();
    for (int s = 0; s < n; s++) check = check * 31 + search(towns[s * 613 % TOWNS]);
    printf("%d\n", check);
    return 0;
}
