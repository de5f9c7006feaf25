#include <stdio.h>

int heap[1000];

static int find(int key) {
    int lo = 0, hi = 1000;
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (heap[mid] < key) lo = mid + 1;
        if (heap[mid] >= key) hi = mid;
    }
    return lo;
}

int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < 1000; i++) heap[i] = i * 3;
    for (; n > 0; n--) sum = (sum + find(n % 3000)) % 10007;
    printf("%d\n", sum);
}
