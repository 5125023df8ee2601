#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { UNITS = 5000, RIVALS = 6 };

typedef struct { int power; } Weapon;
typedef struct { int thickness; } Armour;
typedef struct Unit Unit;
typedef struct { int length; Unit *at[]; } Rivals;
struct Unit { int id, health; Weapon *weapon; Armour *armour; Rivals *rivals; };
typedef struct { int victim, damage; } Strike;

static Weapon *new_weapon(int power) {
    Weapon *weapon = malloc(sizeof *weapon);
    weapon->power = power;
    return weapon;
}

static Unit **new_units(void) {
    Unit **units = malloc(UNITS * sizeof *units);
    for (int i = 0; i < UNITS; i++) {
        Armour *armour = malloc(sizeof *armour);
        armour->thickness = i % 17;
        Rivals *rivals = calloc(1, sizeof(Rivals) + RIVALS * sizeof(Unit *));
        units[i] = malloc(sizeof(Unit));
        *units[i] = (Unit){i, 500 + i % 500, new_weapon(20 + i % 31), armour, rivals};
    }
    for (int i = 0; i < UNITS; i++) {
        Rivals *rivals = units[i]->rivals;
        for (int k = 0; k < RIVALS; k++)
            rivals->at[rivals->length++] = units[(i * 271 + k * 977 + 1) % UNITS];
    }
    return units;
}

static int blow(const Unit *attacker, const Unit *defender) {
    int damage = attacker->weapon->power - defender->armour->thickness;
    return damage > 1 ? damage : 1;
}

static Strike plan(const Unit *unit) {
    Strike best = {0, 0};
    int best_score = INT_MIN;
    for (int k = 0; k < unit->rivals->length; k++) {
        const Unit *rival = unit->rivals->at[k];
        int damage = blow(unit, rival);
        int score = 16 * damage - 8 * blow(rival, unit) - rival->health;
        if (score > best_score) {
            best_score = score;
            best = (Strike){rival->id, damage};
        }
    }
    return best;
}

static void play_turn(Unit **units) {
    Strike *strikes = malloc(UNITS * sizeof *strikes);
    for (int i = 0; i < UNITS; i++) strikes[i] = plan(units[i]);
    for (int i = 0; i < UNITS; i++) {
        Unit *victim = units[strikes[i].victim];
        victim->health -= strikes[i].damage;
        if (victim->health <= 0) {
            victim->health += 1000;
            Weapon *old = victim->weapon;
            victim->weapon = new_weapon(20 + victim->health % 31);
            free(old);
        }
    }
    free(strikes);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    int n = atoi(argv[1]), check = 0;
    Unit **units = new_units();
    for (int turn = 0; turn < n; turn++) play_turn(units);
    for (int i = 0; i < UNITS; i++) check = check * 31 + units[i]->health;
    printf("%d\n", check);
    return 0;
}
