#include <stdio.h>

int main(void) {
    int n;
    short sum = 0;
    scanf("%d", &n);
    do {
        for (short number = 3000; number != 0; number--) {
            short a = number, b = 3000 + n;
            while (a != b) {
                if (a > b) a -= b;
                else b -= a;
            }
            sum += a;
        }
    } while (--n);
    printf("%d\n", sum);
}
