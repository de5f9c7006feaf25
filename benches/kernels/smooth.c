#include <stdio.h>

float heat[1000] = {1000};

int main(void) {
    int n;
    scanf("%d", &n);
    do {
        for (int i = 1; i < 999; i++) heat[i] = (heat[i - 1] + (heat[i] + heat[i] + heat[i + 1] + 1)) * 0.25f;
    } while (--n > 0);
    printf("%d\n", (int)heat[5]);
}
