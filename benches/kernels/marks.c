#include <stdio.h>

short size = 2000, marks[2000];

int main(void) {
    int n;
    short count = 0;
    scanf("%d", &n);
    do {
        for (short i = 2; i < size; i++) {
            if (marks[i] == n) continue;
            count++;
            for (short j = i + i; j < size; j += i) marks[j] = n;
        }
    } while (--n);
    printf("%d\n", count);
}
