/* These programs print what their calls give, and must print the same when they are built for the host. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Errors and signals go by name, as their numbers differ. */
#define SHOW(expression) (errno = 0, show(#expression, (long long)(expression)))
#define CHECK(expression) show(#expression, (expression) != 0)

static inline void show(const char *expression, long long value) {
    printf("%s = %lld %s\n", expression, value, value == -1 && errno ? strerrorname_np(errno) : "");
}

/* Waits for a child, and says how it ended. */
static inline void reap(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) printf("child died of %s\n", sigabbrev_np(WTERMSIG(status)));
    else printf("child gave %d\n", WEXITSTATUS(status));
}

#define IN_CHILD(statements) ({ pid_t child = fork(); if (!child) { statements; _exit(0); } reap(child); })

void files(void), memory(void), signals(void), processes(char *name), floats(void), waiting(void);
