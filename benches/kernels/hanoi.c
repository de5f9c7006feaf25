#include <stdio.h>

int moves, pegs[3];

__attribute__((noinline, optimize("no-optimize-sibling-calls"))) static void hanoi(int n, int from, int to, int by) {
    if (n == 0) return;
    hanoi(n - 1, from, by, to);
    moves++;
    pegs[to]++;
    hanoi(n - 1, by, to, from);
}

int main(void) {
    int n;
    scanf("%d", &n);
    hanoi(n, 0, 1, 2);
    printf("%d\n", moves + pegs[1]);
}
