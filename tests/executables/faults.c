/* Goes wrong in the way that its input names. */
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
int *volatile nowhere;
volatile int zero;
void (*volatile callback)(void);

int endless(int depth) {
    volatile int frame[100] = {depth};
    return endless(depth + 1) + frame[0];
}

int misbehave(int kind) {
    switch (kind) {
    case 0: return *nowhere;
    case 1: return 7 / zero;
    case 2: return *(volatile char *)"literal" = 0;
    case 3: return __sync_fetch_and_add((int *)((char *)&zero + zero + 1), 1);
    case 4: return endless(0);
    case 5: callback(); return 0;
    case 6: nowhere = malloc(8 << 20); free(nowhere); return *nowhere;
    default: assert(kind < 7); return 0;
    }
}

jmp_buf recovery;
void give_up(void) { longjmp(recovery, 1); }

int f(int kind) {
    if (kind == 8 && !setjmp(recovery)) give_up();
    return misbehave(kind);
}

int main(void) {
    int kind = 0;
    return scanf("%d", &kind) + f(kind);
}
