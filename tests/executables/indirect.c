/* Every way in which compiled C jumps to an address that is known only at run time. It needs no library. */
#define KEPT __attribute__((noinline))

static volatile unsigned seed = 7;
static void *escape[5];

KEPT static unsigned by_switch(unsigned kind, unsigned x) {
    switch (kind % 9) {
    case 0: return x + seed;
    case 1: x ^= seed; /* Falls through. */
    case 2: return x * 3;
    case 3: return x >> (seed & 3);
    case 4: while (x & 3) x += seed;
        return x;
    case 5: switch (x % 6) {
        case 0: return x - seed;
        case 1: return x | seed;
        case 2: return x * seed;
        case 3: return ~x;
        case 4: return x / seed;
        }
    case 7: return x << 2;
    default: return x + 11;
    }
}

KEPT static unsigned by_labels(unsigned x) {
    static void *const labels[] = {&&add, &&flip, &&turn, &&done};
    int turns = 20;
add: x += seed;
    goto *labels[1 + (x & 1)];
flip: x = ~x * 5;
    goto *labels[x & 2];
turn: x = x << 3 | x >> 29;
    goto *labels[--turns ? x & 1 : 3];
done: return x;
}

KEPT static unsigned by_distances(unsigned x) {
    static const int distances[] = {&&first - &&first, &&second - &&first, &&third - &&first};
    goto *(&&first + distances[x % 3]);
first: return x + seed;
second: return x * seed;
third: return x ^ seed;
}

KEPT static unsigned twice(unsigned x) { return 2 * x + seed; }
static unsigned (*volatile procedures[])(unsigned) = {twice, by_labels, by_distances};
KEPT static unsigned by_tail_call(unsigned x) { return procedures[x % 3](x); }

KEPT static unsigned dive(unsigned depth) {
    if (depth == 0) __builtin_longjmp(escape, 1);
    return seed ? dive(depth - 1) * seed : 0;
}

KEPT static unsigned by_longjmp(unsigned x) { return __builtin_setjmp(escape) ? seed : dive(x & 7); }

void __start(void) {
    unsigned sum = 0;
    for (unsigned turn = 0; turn < 3000; turn++)
        sum = by_switch(turn, sum) + by_tail_call(sum + turn) + procedures[turn % 3](turn) + by_longjmp(turn);
    register unsigned status __asm__("$4") = sum % 101, call __asm__("$2") = 4246;
    __asm__ volatile("syscall" : : "r"(status), "r"(call));
}
