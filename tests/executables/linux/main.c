#include "show.h"

int main(int count, char **words) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!strcmp(words[1], "abort")) abort();
    if (!strcmp(words[1], "report")) {
        sigset_t mask;
        sigprocmask(SIG_SETMASK, NULL, &mask);
        printf("%s %d, %s, %s\n", words[0], count, words[2], getenv("GIVEN"));
        SHOW(fcntl(7, F_GETFD)), SHOW(fcntl(8, F_GETFD)), SHOW(access("inner", F_OK));
        CHECK(sigismember(&mask, SIGUSR1)), CHECK(signal(SIGPIPE, SIG_DFL) == SIG_IGN);
        return 7;
    }
    umask(022);
    files(), memory(), floats(), waiting();
    if (!strcmp(words[1], "all")) signals(), processes(words[0]);
    return 3;
}
