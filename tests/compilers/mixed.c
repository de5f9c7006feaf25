/* Most of what compilers make of C without its library: switches, floats, bit fields, small data and packed words. */
extern int bias;
void print_word(unsigned word);

struct __attribute__((packed)) record { char tag; unsigned value; unsigned low : 5, high : 11; };
static struct record records[3] = {{'a', 0x01020304, 3, 700}, {'b', 77, 31, 1}};
static const char text[] = "tab\t\"quote\"\\\001\377";
static volatile double reals[] = {1.5, -2.25, 1e300};
static volatile long long wide = 0x123456789abcdefLL;
short halves[40000];
int counter;

__attribute__((noinline)) static unsigned mix(unsigned kind, unsigned x) {
    switch (kind % 7) {
    case 0: return x << 7 | x >> 25;
    case 1: return (signed char)x + (short)(x >> 3);
    case 2: return __builtin_bswap32(x) + __builtin_clz(x | 1);
    case 3: return x / (kind + 1) + (int)x % bias;
    case 4: return x * 2654435761u + text[x % sizeof text] % 128u;
    case 5: return (x >> 9 & 0x3ff) + (unsigned)((wide * x) >> 32);
    default: return x > 99 ? x - counter++ : ~x;
    }
}

__attribute__((noinline)) static int real(int n) {
    double x = reals[n % 2] * n + reals[0], infinite = reals[2] * reals[2];
    float y = (float)x / 3;
    return (int)(x < y ? -x : y * y) + !(infinite - infinite >= 0);
}

static unsigned (*volatile step)(unsigned, unsigned) = mix;

int main(void) {
    unsigned sum = 1;
    for (int turn = 0; turn < 30000; turn++) {
        struct record *record = &records[turn % 3];
        record->value += sum, record->high ^= turn;
        halves[turn] = sum;
        sum = step(turn, sum + record->value + record->high) + real(turn % 500) + halves[turn / 2];
    }
    print_word(sum);
    return 0;
}
