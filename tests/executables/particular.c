/* What a build for the host cannot be compared with: MIPS's own registers and code, and mariner's refusals. */
#define _GNU_SOURCE
#include <fenv.h>
#include <fpu_control.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <ucontext.h>
#include <unistd.h>

/* More data than a source file may have. */
int large[5000000] = {1};
static sigjmp_buf rescue;

static void escape(int signal, siginfo_t *info, void *context) { siglongjmp(rescue, info->si_code); }

static void skip(int signal, siginfo_t *info, void *context) {
    mcontext_t *state = &((ucontext_t *)context)->uc_mcontext;
    state->pc += 4, state->gregs[2] = 5;
}

__attribute__((noinline, noipa)) static int answer(void) { return 1; }

int main(int count, char **words) {
    if (count == 1) return puts("waiting"), fflush(stdout), getchar();

    volatile float number = large[0];
    int halvings = 0;
    _FPU_SETCW(1 << 24);
    while (number > 0) number *= 0.5f, halvings++;
    _FPU_SETCW(0);
    printf("%d halvings\n", halvings);

    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = escape, .sa_flags = SA_SIGINFO}, NULL);
    int code = sigsetjmp(rescue, 1);
    if (!code) feenableexcept(FE_DIVBYZERO), number = 1 / number;
    fedisableexcept(FE_ALL_EXCEPT), printf("trapped %d\n", code == FPE_FLTDIV);

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = skip, .sa_flags = SA_SIGINFO}, NULL);
    register int loaded asm("$2");
    asm volatile("lw %0, 16($0); nop" : "=r"(loaded));
    printf("skipped to %d\n", loaded);

    /* `jr $ra; li $v0, 6` */
    int before = answer();
    volatile unsigned *text = (unsigned *)answer;
    mprotect((void *)((unsigned)text & -getpagesize()), 2 * getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC);
    text[0] = 0x03e00008, text[1] = 0x24020006;
    printf("patched %d\n", before + answer());

    pthread_t thread;
    printf("thread %d, socket %d\n", pthread_create(&thread, NULL, (void *)answer, NULL) != 0, socket(AF_UNIX, SOCK_STREAM, 0) < 0);
    while (*++words) printf("%s ", *words);
    puts("");
}
