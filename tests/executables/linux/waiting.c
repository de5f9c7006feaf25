/* What a program can wait for on any clock. */
#include "show.h"
#include <poll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>

static volatile sig_atomic_t rung;
static void ring(int signal) { rung++; }

static void ring_soon(void) { setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL); }

static int recurse(int levels) { return rung || !levels ? 1 : recurse(levels - 1) ^ recurse(levels - 1) << 1; }

/* Loops with no branch backwards: of tail calls, and of returns. */
#define APART __attribute__((noipa, optimize("O2")))
APART static void pong(void);
APART static void ping(void) { if (!rung) pong(); }
APART static void pong(void) { ping(); }
APART static void return_until_rung(void) {
#ifdef __mips__
    __asm__ volatile("la $31, 1f; 1: lw $2, 0(%0); bnez $2, 2f; jr $31; 2:" : : "r"(&rung) : "$2", "$31", "memory");
#endif
    while (!rung) {}
}

void waiting(void) {
    int ends[2];
    char byte;
    struct timespec start, end, left;
    SHOW(pipe(ends));
    struct pollfd wanted[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}, {-1, POLLIN}, {99, POLLIN}};
    clock_gettime(CLOCK_MONOTONIC, &start), SHOW(poll(wanted, 1, 30)), clock_gettime(CLOCK_MONOTONIC, &end);
    CHECK((end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec >= 30000000);
    SHOW(poll(wanted, 4, -1)), SHOW(wanted[1].revents), SHOW(wanted[3].revents);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set), write(ends[1], "x", 1);
    SHOW(select(ends[0] + 1, &set, NULL, NULL, NULL)), CHECK(FD_ISSET(ends[0], &set)), SHOW(read(ends[0], &byte, 1));

    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
    for (ring_soon(); !rung;) {}
    rung = 0, ring_soon(), CHECK(recurse(60) | 1);
    rung = 0, ring_soon(), ping();
    rung = 0, ring_soon(), return_until_rung();
    /* The timer repeats, in case it first expires before the call has begun. */
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    SHOW(read(ends[0], &byte, 1)), SHOW(pause()), SHOW(nanosleep(&(struct timespec){1000}, &left)), CHECK(left.tv_sec > 900);
    alarm(1000), CHECK(alarm(0) > 900);

    fcntl(ends[0], F_SETFL, O_NONBLOCK), SHOW(read(ends[0], &byte, 1)), SHOW(lseek(ends[0], 0, SEEK_SET));
    signal(SIGPIPE, SIG_IGN), close(ends[0]), SHOW(write(ends[1], "x", 1)), close(ends[1]), signal(SIGPIPE, SIG_DFL);
}
