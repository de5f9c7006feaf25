#include <stdio.h>

int main(void) {
    int n, array[200];
    unsigned seed = 0, sum = 0;
    scanf("%d", &n);
    do {
        for (int i = 0; i < 200; i++) {
            int key = (seed = seed * 69069 + 1) >> 16, j = i;
            for (; j > 0 && array[j - 1] > key; j--) array[j] = array[j - 1];
            array[j] = key;
        }
        sum += array[100];
    } while (--n > 0);
    printf("%d\n", sum);
}
