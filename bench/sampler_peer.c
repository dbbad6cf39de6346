/* Four scenarios of tests/data, each simulated by code that was written for it alone.
 *
 * Given a scenario's name and a number of runs, it prints the share of them that survive as JSON.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state = 1;

/* The generator is Knuth's, from MMIX. */
static inline int between(int low, int high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)(((state >> 32) * (uint64_t)(high - low + 1)) >> 32);
}

static inline bool percent(int chance) { return between(1, 100) <= chance; }

static inline int dice(int count, int sides) {
    int total = 0;
    while (count--) total += between(1, sides);
    return total;
}

/* -1 if nobody stands. */
static inline int first_standing(const int *hp, int count) {
    for (int i = 0; i < count; i++)
        if (hp[i] > 0) return i;
    return -1;
}

static inline int anyone_standing(const int *hp, int count) {
    for (;;) {
        int i = between(0, count - 1);
        if (hp[i] > 0) return i;
    }
}

/* ordinary/jrpg-boss.toml */
static bool jrpg_boss(void) {
    int hp = 900;
    int boss = 5000;
    int mp = 60;
    int potions = 3;
    int poison = 0;
    int cooldown = 0;
    for (;;) {
        if (poison) {
            poison--;
            hp -= 36;
        }
        if (hp <= 0) return false;
        if (cooldown) cooldown--;

        if (mp >= 12 && hp < 300) {
            mp -= 12;
            hp += between(380, 420);
        } else if (potions && hp < 250) {
            potions--;
            hp += 300;
        } else if (mp >= 44 && !cooldown) {
            mp -= 20;
            cooldown = 3;
            boss -= between(520, 600);
        } else if (percent(95)) {
            boss -= between(220, 250) * (percent(8) ? 2 : 1);
        }
        if (boss <= 0) return true;

        int move = between(1, boss < 2500 ? 10 : 8);
        if (move <= 6) {
            hp -= between(80, 110);
        } else if (move <= 8) {
            hp -= between(40, 60);
            poison = 3;
        } else {
            hp -= between(190, 240);
        }
        if (hp <= 0) return false;
    }
}

static inline int swing(int bonus, int armour, int count, int sides, int plus) {
    int roll = between(1, 20);
    if (roll == 20) return dice(2 * count, sides) + plus;
    return roll > 1 && roll + bonus >= armour ? dice(count, sides) + plus : 0;
}

/* parties/ambush.toml. Fighters 0 to 3 are the heroes. */
static bool ambush(void) {
    enum { CLERIC = 2 };
    static const int armour[8] = {16, 14, 18, 12, 15, 15, 15, 16};
    static const int quickness[8] = {1, 3, 0, 2, 2, 2, 2, 2};
    static const int bonus[8] = {5, 5, 4, 5, 4, 4, 4, 4};
    static const int count[8] = {1, 2, 1, 1, 1, 1, 1, 2};
    static const int sides[8] = {8, 6, 6, 10, 6, 6, 6, 8};
    static const int plus[8] = {3, 3, 2, 0, 2, 2, 2, 2};
    int hp[8] = {12, 9, 11, 8, 7, 7, 7, 27};
    int slots = 2;
    int initiative[8];
    int order[8];
    for (int i = 0; i < 8; i++) {
        initiative[i] = (between(1, 20) + quickness[i]) * 1001 + between(1, 1000);
        int place = i;
        for (; place && initiative[order[place - 1]] < initiative[i]; place--) order[place] = order[place - 1];
        order[place] = i;
    }
    for (int turn = 0;; turn = (turn + 1) % 8) {
        int actor = order[turn];
        if (hp[actor] <= 0) continue;
        for (int ally = 0; actor == CLERIC && slots && ally < 4; ally++) {
            if (hp[ally] > 0) continue;
            slots--;
            hp[ally] = dice(1, 4) + 3;
            break;
        }
        bool is_hero = actor < 4;
        int target = is_hero ? 4 + first_standing(hp + 4, 4) : anyone_standing(hp, 4);
        hp[target] -= swing(bonus[actor], armour[target], count[actor], sides[actor], plus[actor]);
        if (hp[target] <= 0 && first_standing(is_hero ? hp + 4 : hp, 4) < 0) return is_hero;
    }
}

static inline int vary(int x) { return x + between(0, x / 5) + between(0, x / 5) - x / 5; }

/* parties/jrpg.toml */
static bool jrpg(void) {
    enum { PRIEST = 3 };
    static const int max_hp[4] = {544, 450, 380, 400};
    static const int attack[4] = {140, 110, 160, 40};
    static const int taken[4] = {200, 230, 270, 250};
    int hp[4] = {544, 450, 380, 400};
    int boss = 4000;
    int heals = 5;
    for (;;) {
        for (int actor = 0; actor < 4; actor++) {
            if (hp[actor] <= 0) continue;
            int patient = -1;
            for (int ally = 0; actor == PRIEST && heals && ally < 4; ally++) {
                bool is_in_danger = hp[ally] > 0 && 5 * hp[ally] <= 6 * taken[ally];
                if (is_in_danger && (patient < 0 || hp[ally] < hp[patient])) patient = ally;
            }
            if (patient >= 0) {
                heals--;
                hp[patient] += vary(250);
                if (hp[patient] > max_hp[patient]) hp[patient] = max_hp[patient];
            } else if (percent(95)) {
                boss -= vary(attack[actor]);
            }
        }
        if (boss <= 0) return true;
        if (between(1, 3) < 3) {
            int target = anyone_standing(hp, 4);
            if (percent(95)) hp[target] -= vary(taken[target]);
        } else {
            for (int target = 0; target < 4; target++) hp[target] -= vary(100);
        }
        if (first_standing(hp, 4) < 0) return false;
    }
}

/* parties/autobattler.toml. Side 0 is the heroes'. */
static bool autobattler(void) {
    enum { TAUNTER = 3 };
    static const int attack[2][7] = {{4, 5, 3, 2, 6, 3, 7}, {6, 3, 2, 3, 5, 4, 6}};
    int hp[2][7] = {{2, 4, 3, 7, 6, 2, 5}, {3, 4, 2, 6, 7, 3, 6}};
    int divine[2][7] = {{1, 0, 0, 0, 0, 1, 0}, {0, 0, 1, 0, 0, 1, 0}};
    int next[2] = {0, 0};
    for (int side = between(0, 1); first_standing(hp[0], 7) >= 0; side = !side) {
        if (first_standing(hp[1], 7) < 0) return true;
        while (hp[side][next[side]] <= 0) next[side] = (next[side] + 1) % 7;
        int actor = next[side];
        int target = hp[!side][TAUNTER] > 0 ? TAUNTER : anyone_standing(hp[!side], 7);
        next[side] = (actor + 1) % 7;
        if (divine[!side][target]) divine[!side][target] = 0;
        else hp[!side][target] -= attack[side][actor];
        if (divine[side][actor]) divine[side][actor] = 0;
        else hp[side][actor] -= attack[!side][target];
    }
    return false;
}

int main(int argc, char **argv) {
    static const char *names[] = {"jrpg-boss", "ambush", "jrpg", "autobattler"};
    bool (*const survives[])(void) = {jrpg_boss, ambush, jrpg, autobattler};
    for (int scenario = 0; argc == 3 && scenario < 4; scenario++) {
        if (strcmp(argv[1], names[scenario]) != 0) continue;
        long runs = strtol(argv[2], NULL, 10);
        long survivors = 0;
        for (long run = 0; run < runs; run++) survivors += survives[scenario]();
        printf("{\"survival\": %.6f}\n", (double)survivors / (double)runs);
        return 0;
    }
    return 2;
}
