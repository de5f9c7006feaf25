#include <stdio.h>

int table[201][201];
char letters[400];

int main(void) {
    int n, sum = 0;
    unsigned seed = 1;
    scanf("%d", &n);
    do {
        for (int i = 0; i < 400; i++) letters[i] = (seed = seed * 69069 + 1) >> 30;
        for (int i = 0; i <= 200; i++) table[0][i] = table[i][0] = i;
        for (int i = 1; i <= 200; i++)
            for (int j = 1; j <= 200; j++) {
                int best = table[i - 1][j - 1] + (letters[i - 1] != letters[199 + j]);
                if (table[i - 1][j] + 1 < best) best = table[i - 1][j] + 1;
                if (table[i][j - 1] + 1 < best) best = table[i][j - 1] + 1;
                table[i][j] = best;
            }
        sum += table[200][200];
    } while (--n > 0);
    printf("%d\n", sum);
}
