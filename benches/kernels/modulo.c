#include <stdio.h>

int main(void) {
    int n;
    short value = 0, wraps = 0;
    scanf("%d", &n);
    do {
        for (short left = 10000; left != 0; left--) {
            value += 37;
            if (value >= 1009) {
                value -= 1009;
                wraps++;
            }
        }
    } while (--n);
    printf("%d\n", (short)(wraps + value));
}
