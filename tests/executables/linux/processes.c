#include "show.h"
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/shm.h>
#include <termios.h>

static void execute_again(void) {
    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL), signal(SIGPIPE, SIG_IGN);
    dup2(1, 7), dup3(1, 8, O_CLOEXEC), mkdir("outer", 0700), mkdir("outer/inner", 0700), chdir("outer");
    SHOW(execl("missing", "missing", NULL)), SHOW(execl("../log", "log", NULL)), SHOW(execl("../garbage", "garbage", NULL));
    execle("/proc/self/exe", "renamed", "report", "\xff -l", NULL, (char *[]){"GIVEN=yes", NULL});
}

static void terminal(void) {
    struct termios settings;
    struct winsize size = {24, 80};
    int master = posix_openpt(O_RDWR | O_NOCTTY), waiting = 0;
    SHOW(unlockpt(master));
    int slave = open(ptsname(master), O_RDWR | O_NOCTTY);
    SHOW(isatty(slave)), SHOW(tcgetattr(slave, &settings)), CHECK(settings.c_lflag & IEXTEN), SHOW(settings.c_cc[VEOF]);
    cfmakeraw(&settings), settings.c_cc[VMIN] = 2, SHOW(tcsetattr(slave, TCSANOW, &settings)), tcgetattr(slave, &settings);
    CHECK(settings.c_lflag & (ICANON | IEXTEN)), SHOW(settings.c_cc[VMIN]);
    SHOW(ioctl(master, TIOCSWINSZ, &size)), size.ws_col = 0, ioctl(slave, TIOCGWINSZ, &size), SHOW(size.ws_col);
    write(master, "ab", 2), SHOW(read(slave, &size, 8)), SHOW(ioctl(slave, FIONREAD, &waiting)), close(master), close(slave);
}

void processes(char *name) {
    char line[40] = "";
    pid_t child;
    FILE *file = fopen("garbage", "w");
    fputs("neither a script nor a program", file), fchmod(fileno(file), 0700), fclose(file);
    IN_CHILD(execute_again());
    IN_CHILD(execl("/proc/self/exe", name, "abort", NULL));
    IN_CHILD(*(volatile int *)16 = 0);
    SHOW(symlink("log", "link")), SHOW(readlink("link", line, 2)), SHOW(open("link", O_RDONLY | O_NOFOLLOW)), SHOW(mkfifo("fifo", 0600));
    IN_CHILD(freopen("log", "w", stdout); file = fopen("/dev/stdout", "a"); fputs("reopened", file); fclose(file));
    SHOW(system("cat log; echo; exit 2") >> 8);
    file = popen("echo from a shell | tr a-z A-Z", "r"), fputs(fgets(line, sizeof line, file), stdout), SHOW(pclose(file));
    CHECK(posix_spawnp(&child, "no-such-program", NULL, NULL, (char *[]){"none", NULL}, environ) == ENOENT);

    volatile int borrowed = 0;
    if (!(child = vfork())) borrowed = 5, _exit(1);
    reap(child), SHOW(borrowed);
    int *shared = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int segment = shmget(IPC_PRIVATE, 100, 0600), *attached = shmat(segment, NULL, 0);
    struct shmid_ds about;
    SHOW(shmctl(segment, IPC_STAT, &about)), SHOW(about.shm_segsz), SHOW(about.shm_nattch), SHOW(shmctl(segment, IPC_RMID, NULL));
    IN_CHILD(*shared = 1; *attached = 2; borrowed = 3);
    SHOW(*shared), SHOW(*attached), SHOW(borrowed), SHOW(shmdt(attached));

    int status;
    if (!(child = fork())) for (raise(SIGSTOP);;) {}
    waitpid(child, &status, WUNTRACED), CHECK(WIFSTOPPED(status) && WSTOPSIG(status) == SIGSTOP);
    kill(child, SIGCONT), kill(child, SIGTERM), reap(child), SHOW(wait(NULL));
    terminal();
}
