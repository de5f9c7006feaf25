#include <stdio.h>

#include <string.h>

char board[1024], fresh[1024];

static int alive(int row, int column) { return board[(row & 31) * 32 + (column & 31)]; }

int main(void) {
    int n;
    unsigned seed = 7, sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < 1024; i++) board[i] = (seed = seed * 69069 + 1) >> 31;
    do {
        for (int r = 0; r < 32; r++)
            for (int c = 0; c < 32; c++) {
                int near = 0;
                for (int i = -1; i <= 1; i++)
                    for (int j = -1; j <= 1; j++) near += alive(r + i, c + j);
                sum += fresh[r * 32 + c] = near == 4 ? alive(r, c) : near == 3;
            }
        memcpy(board, fresh, 1024);
    } while (--n > 0);
    printf("%d\n", sum);
}
