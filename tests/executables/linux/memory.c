#include "show.h"

static int depth(int levels) {
    volatile char frame[100000];
    frame[0] = 1;
    return levels ? depth(levels - 1) + frame[0] : 0;
}

struct __attribute__((packed)) Packed { char first; unsigned word; };

void memory(void) {
    long page = getpagesize();
    char *bytes = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *volatile across = bytes + page - 3;
    *(volatile double *)across = 1.5, *(volatile int *)(across + page) = 0x01020304;
    SHOW(*(volatile double *)across * 2), SHOW(*(volatile int *)(across + page));
    volatile struct Packed *packed = (void *)(across + 20);
    for (int step = 0; step < 4; step++, packed++) packed->word = 0x01020304 << step, SHOW(packed->word + packed->first);
    SHOW(munmap(bytes + 1, page)), SHOW(munmap(bytes + page, page)), SHOW(mprotect(bytes, 3 * page, PROT_READ));
    SHOW((long)mmap(bytes, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));
    mprotect(bytes, page, PROT_READ | PROT_WRITE), strcpy(bytes, "moved");
    bytes = mremap(bytes, page, 100 * page, MREMAP_MAYMOVE), puts(bytes), SHOW(bytes[99 * page]);
    SHOW(madvise(bytes, page, MADV_DONTNEED)), SHOW(bytes[0]);

    int file = open("mapped", O_RDWR | O_CREAT, 0600);
    char back[4] = "";
    write(file, "abc", 3);
    char *shared = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    char *private = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    private[2] = 'Z', shared[1] = 'Y', pwrite(file, "X", 1, 0), SHOW(msync(shared, page, MS_SYNC)), pread(file, back, 3, 0);
    printf("%s %s %s\n", shared, private, back);
    SHOW(pwrite(file, shared + page, 1, 0)), SHOW(ftruncate(file, 2 * page)), SHOW(shared[page]);
    shared = mremap(shared, 2 * page, 3 * page, MREMAP_MAYMOVE), shared[0] = 'W', pread(file, back, 3, 0), puts(back);
    close(file), file = open("mapped", O_RDONLY);
    SHOW((long)mmap(NULL, page, PROT_WRITE, MAP_SHARED, file, 0)), close(file);

    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit), limit.rlim_cur = 32 << 20;
    SHOW(setrlimit(RLIMIT_STACK, &limit)), SHOW(depth(200));
}
