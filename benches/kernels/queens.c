#include <stdio.h>

static char column[32], rising[64], falling[64];
static int size;

static int place(int row) {
    if (row == size) return 1;
    int ways = 0;
    for (int c = 0; c < size; c++) {
        if (column[c] || rising[row + c] || falling[row - c + size]) continue;
        column[c] = rising[row + c] = falling[row - c + size] = 1;
        ways += place(row + 1);
        column[c] = rising[row + c] = falling[row - c + size] = 0;
    }
    return ways;
}

int main(void) {
    scanf("%d", &size);
    printf("%d\n", place(0));
}
