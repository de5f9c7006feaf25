#include "show.h"
#include <dirent.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>

static void describe(const char *name) {
    struct stat about = {0};
    char text[40] = "";
    int found = lstat(name, &about), file = open(name, O_RDONLY);
    SHOW(read(file, text, sizeof text - 1)), close(file);
    printf("%s: %d, mode %o, %d links, \"%s\"\n", name, found, about.st_mode, S_ISREG(about.st_mode) ? (int)about.st_nlink : 0, text);
}

static void descriptors(void) {
    char text[8] = "";
    int file = open("log", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0660);
    SHOW(open("log", O_RDWR | O_CREAT | O_EXCL, 0600)), SHOW(open("log/", O_RDONLY)), SHOW(open("", O_RDONLY));
    SHOW(writev(file, (struct iovec[]){{"first", 5}, {"", 0}, {" ", 1}}, 3)), SHOW(lseek(file, 0, SEEK_SET));
    SHOW(fcntl(file, F_SETFL, O_APPEND)), SHOW(write(file, "second", 6)), describe("log");
    CHECK(fcntl(file, F_GETFL) & O_APPEND), CHECK(fcntl(file, F_GETFL) & O_NONBLOCK), SHOW(fcntl(file, F_GETFD));
    SHOW(fcntl(file, F_DUPFD, 30)), SHOW(fcntl(30, F_GETFD)), SHOW(lseek(30, 0, SEEK_CUR)), SHOW(dup3(30, 30, 0));
    SHOW(preadv(30, (struct iovec[]){{text, 2}, {text + 2, 3}}, 2, 6)), puts(text), SHOW(close(30)), SHOW(close(30));
    SHOW(pread(file, (char *)16, 4, 0)), SHOW(write(file, (char *)16, 4)), SHOW(pread(file, text, 1, -1));
    SHOW(ftruncate(file, -1)), SHOW(ftruncate(file, 5)), SHOW(fsync(file)), SHOW(lseek(file, 5LL << 30, SEEK_SET));

    int copy = creat("copy", 0600), other = open("log", O_RDWR);
    off_t offset = 1;
    SHOW(sendfile(copy, file, &offset, 3)), SHOW(offset), SHOW(read(copy, text, 1)), describe("copy");
    struct flock lock = {.l_type = F_WRLCK, .l_start = 2, .l_len = 3}, asked = {.l_type = F_RDLCK};
    SHOW(fcntl(file, F_OFD_SETLK, &lock)), SHOW(fcntl(other, F_OFD_SETLK, &lock)), SHOW(fcntl(other, F_GETLK, &asked));
    CHECK(asked.l_type == F_WRLCK), SHOW(asked.l_start), SHOW(asked.l_len);
    SHOW(flock(file, LOCK_EX)), SHOW(flock(other, LOCK_SH | LOCK_NB)), close(file), SHOW(flock(other, LOCK_SH));
    close(copy), close(other);

    struct rlimit before, few;
    getrlimit(RLIMIT_NOFILE, &before), few = before, few.rlim_cur = 3;
    SHOW(setrlimit(RLIMIT_NOFILE, &few)), SHOW(open("log", O_RDONLY)), SHOW(setrlimit(RLIMIT_NOFILE, &before));
}

static void folders(void) {
    struct stat about;
    struct statvfs system;
    char path[4096];
    SHOW(mkdir("old", 0750)), SHOW(mkdir("old/", 0750)), SHOW(link("log", "old/linked")), SHOW(rmdir("old"));
    int folder = open("old", O_RDONLY | O_DIRECTORY);
    SHOW(rename("old", "new")), SHOW(fchmodat(folder, "linked", 0604, 0)), describe("new"), describe("new/../log");
    SHOW(utimensat(folder, "linked", (struct timespec[]){{0, UTIME_OMIT}, {2000, 500}}, 0)), stat("log", &about);
    SHOW(about.st_mtime), SHOW(about.st_mtim.tv_nsec), CHECK(about.st_atime > 2000);
    SHOW(renameat2(AT_FDCWD, "copy", folder, "linked", RENAME_NOREPLACE)), SHOW(access("log", X_OK));
    DIR *listing = fdopendir(folder);
    for (int pass = 0; pass < 2; pass++, rewinddir(listing))
        for (struct dirent *entry; (entry = readdir(listing));)
            if (entry->d_name[0] != '.') puts(entry->d_name), CHECK(entry->d_ino == about.st_ino);
    SHOW(fchdir(folder)), puts(strrchr(getcwd(path, sizeof path), '/')), SHOW(truncate("../log", 2)), describe("linked");
    SHOW(unlink("linked")), SHOW(chdir("..")), SHOW(chdir("log")), closedir(listing), SHOW(rmdir("new"));
    SHOW(statvfs(".", &system)), SHOW(system.f_namemax);

    /* The C library uses `statx`, so the older structures are asked for by hand. */
#ifdef __mips__
    unsigned old[36], wide[26];
    syscall(SYS_stat, "log", old), syscall(SYS_stat64, "log", wide);
    printf("%o %u %o %llu\n", old[5], old[12], wide[6], *(unsigned long long *)(wide + 14));
#else
    puts("100604 2 100604 2");
#endif
}

void files(void) { descriptors(), folders(); }
