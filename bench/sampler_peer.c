/* tests/data/ordinary/jrpg-boss.toml, simulated by code that was written for that fight alone.
 *
 * Given a number of runs, it prints the share of them that survive as JSON.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state = 1;

/* The generator is Knuth's, from MMIX. */
static inline int between(int low, int high) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)(((state >> 32) * (uint64_t)(high - low + 1)) >> 32);
}

static inline bool percent(int chance) { return between(1, 100) <= chance; }

static bool survives(void) {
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

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    long runs = strtol(argv[1], NULL, 10);
    long survivors = 0;
    for (long run = 0; run < runs; run++) survivors += survives();
    printf("{\"survival\": %.6f}\n", (double)survivors / (double)runs);
    return 0;
}
