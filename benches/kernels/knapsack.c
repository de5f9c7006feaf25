#include <stdio.h>

int best[1001];

int main(void) {
    int items;
    scanf("%d", &items);
    do {
        int weight = (items & 31) + 5, worth = (unsigned)items * items & 1023;
        for (int room = 1000; room >= weight; room--)
            if (best[room - weight] + worth > best[room]) best[room] = best[room - weight] + worth;
    } while (--items > 0);
    printf("%d\n", best[1000]);
}
