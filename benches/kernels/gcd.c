#include <stdio.h>

static int gcd(int a, int b) {
    while (b) { int rest = a % b; a = b; b = rest; }
    return a;
}

int main(void) {
    int n;
    unsigned sum = 0;
    scanf("%d", &n);
    do sum += gcd(n, 720720); while (--n > 0);
    printf("%d\n", sum);
}
