#include "show.h"
#include <setjmp.h>
#include <sys/time.h>
#include <time.h>

static sigjmp_buf rescue;
static char alternate[1 << 16], *guarded;
static int ends[2];

static void tell(int signal, siginfo_t *info, void *context) {
    sigset_t mask;
    sigprocmask(SIG_SETMASK, NULL, &mask);
    int is_alternate = (size_t)((char *)&mask - alternate) < sizeof alternate;
    printf("handling %s: %d %d", signal < SIGRTMIN ? sigabbrev_np(signal) : "a real-time signal", sigismember(&mask, signal), is_alternate);
    if (info->si_code == SI_QUEUE || info->si_code == SI_TIMER) printf(", value %d", info->si_value.sival_int);
    if (signal == SIGCHLD) printf(", status %d", info->si_status);
    puts("");
}

static void mend(int signal, siginfo_t *info, void *context) {
    SHOW((char *)info->si_addr - guarded), CHECK(info->si_code == SEGV_ACCERR);
    mprotect(guarded, 1, PROT_READ | PROT_WRITE);
}

static void escape(int signal, siginfo_t *info, void *context) { tell(signal, info, context), siglongjmp(rescue, 1); }
static void feed(int signal, siginfo_t *info, void *context) { write(ends[1], "x", 1); }

static void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, NULL);
}

static int endless(int depth) {
    volatile char frame[10000];
    frame[0] = depth;
    return endless(depth + 1) + frame[0];
}

void signals(void) {
    sigset_t set, none, pending;
    siginfo_t info;
    sigemptyset(&none), sigemptyset(&set), sigaddset(&set, SIGUSR1), sigaddset(&set, SIGRTMIN), sigaddset(&set, SIGCHLD);
    SHOW(sigaction(SIGKILL, &(struct sigaction){.sa_handler = SIG_IGN}, NULL));
    handle(SIGUSR2, tell, SA_NODEFER | SA_RESETHAND), raise(SIGUSR2), IN_CHILD(raise(SIGUSR2));
    handle(SIGUSR1, tell, 0), handle(SIGRTMIN, tell, 0), handle(SIGCHLD, tell, 0), sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1), raise(SIGUSR1), sigpending(&pending), CHECK(sigismember(&pending, SIGUSR1)), SHOW(sigsuspend(&none));
    IN_CHILD(sigqueue(getppid(), SIGRTMIN, (union sigval){4}); sigqueue(getppid(), SIGRTMIN, (union sigval){5}); _exit(6));
    CHECK(sigwaitinfo(&set, &info) == SIGCHLD), SHOW(info.si_status), signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL), SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000000}));

    timer_t timer;
    sigprocmask(SIG_BLOCK, &set, NULL);
    SHOW(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGUSR1, .sigev_value.sival_int = 9}, &timer));
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000000}, NULL), sigsuspend(&none), SHOW(timer_delete(timer));
    sigprocmask(SIG_UNBLOCK, &set, NULL);

    char byte;
    pipe(ends), handle(SIGALRM, feed, SA_RESTART);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20000}, NULL), SHOW(read(ends[0], &byte, 1));
    close(ends[0]), IN_CHILD(write(ends[1], "x", 1)), close(ends[1]);

    guarded = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), handle(SIGSEGV, mend, 0);
    volatile double kept = 0.25;
    for (int index = 40; index < 50; index++) ((volatile char *)guarded)[index] = index, kept *= 2;
    SHOW(guarded[40] + kept);
    SHOW(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL)), handle(SIGSEGV, escape, SA_ONSTACK);
    if (!sigsetjmp(rescue, 1)) endless(0);
    int file = open("mapped", O_RDWR);
    volatile char *view = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
    SHOW(view[0]), ftruncate(file, 0), close(file), handle(SIGBUS, escape, 0);
    if (!sigsetjmp(rescue, 1)) SHOW(view[0]);
    signal(SIGSEGV, SIG_DFL), signal(SIGBUS, SIG_DFL);
}
