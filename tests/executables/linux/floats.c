#include "show.h"
#include <fenv.h>
#include <float.h>
#include <math.h>

/* Sums up each result and the exceptions that it has raised, leaving out what a NaN looks like. */
static unsigned long long sum;

static void note(double result) {
    int flags[] = {FE_INEXACT, FE_UNDERFLOW, FE_OVERFLOW, FE_DIVBYZERO, FE_INVALID}, raised = fetestexcept(FE_ALL_EXCEPT);
    unsigned long long bits;
    memcpy(&bits, &result, sizeof bits);
    sum = sum * 1000003 + (isnan(result) ? 1 : bits ^ bits >> 32);
    for (int flag = 0; flag < 5; flag++) sum = sum * 3 + !!(raised & flags[flag]);
    feclearexcept(FE_ALL_EXCEPT);
}

void floats(void) {
    static volatile double doubles[] = {0, -0.0, 1, -3, 0.1, 2.5, 1e-40, 3e38, -1e300, 1e-310, DBL_MIN, DBL_MAX, INFINITY, NAN};
    int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}, count = sizeof doubles / sizeof *doubles;
    volatile double wide;
    volatile float left, right, narrow;
    for (int mode = 0; mode < 4; mode++, printf("%llx\n", sum)) {
        fesetround(modes[mode]), feclearexcept(FE_ALL_EXCEPT);
        for (int pair = 0; pair < count * count; pair++) {
            volatile double *x = doubles + pair / count, *y = doubles + pair % count;
            note(wide = *x + *y), note(wide = *x - *y), note(wide = *x * *y), note(wide = *x / *y), note(wide = *x == *y);
            note(left = *x), note(right = *y), note(wide = sqrt(*x)), note(narrow = sqrtf(left));
            note(narrow = left + right), note(narrow = left * right), note(narrow = left / right);
        }
    }
    SHOW(lrint(doubles[5])), SHOW((int)-doubles[5]);
}
