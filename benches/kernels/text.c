#include <stdio.h>

unsigned char line[] = "It is not down in any map; true places never are. Call me, some years ago, at 10 or 11.";

int main(void) {
    int n;
    unsigned hash = 0;
    scanf("%d", &n);
    do {
        unsigned char *last = line;
        for (; *last; last++) {
            if ((*last | 32) >= 'a' && (*last | 32) <= 'z') *last ^= 32;
            hash = hash * 33 + *last;
        }
        last--;
        for (unsigned char *first = line; first < last; first++, last--) {
            unsigned char kept = *first;
            *first = *last;
            *last = kept;
        }
    } while (--n > 0);
    printf("%d\n", hash);
}
