/* Files, folders, the clock, random bytes, and a call that is missing. It is run in a sandbox. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void say(const char *what, long result) {
    printf("%s: %s\n", what, result < 0 ? strerror(errno) : "done");
}

int main(void) {
    say("mkdir", mkdir("folder", 0777));
    say("again", mkdir("folder", 0777));
    FILE *file = fopen("folder/one", "w+");
    fputs("hello, world", file);
    fseek(file, 7, SEEK_SET);
    char word[16] = "";
    printf("%s\n", fgets(word, sizeof word, file));
    printf("%.5s\n", (char *)mmap(NULL, 12, PROT_READ, MAP_PRIVATE, fileno(file), 0));
    fclose(file);
    say("rename", rename("folder/one", "folder/two"));
    say("chdir", chdir("folder"));
    struct stat status;
    say("stat", stat("two", &status));
    printf("%ld %d\n", (long)status.st_size, S_ISREG(status.st_mode));
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));) printf("%s ", entry->d_name);
    say("rmdir", rmdir("../folder"));
    say("unlink", unlink("two"));
    say("missing", open("two", O_RDONLY));
    say("outside", open("../../secret", O_RDONLY));
    say("link", open("../link", O_WRONLY));
    say("create", open("../../made", O_WRONLY | O_CREAT, 0666));
    say("remove", unlink("../../secret"));
    printf("%d\n", getenv("PATH") != NULL);
    say("fork", fork());
    say("fork", fork());
    unsigned random = 0;
    say("random", getrandom(&random, sizeof random, 0));
    say("rename", rename("../up", "up"));
    say("renamed link", open("up", O_RDONLY | O_DIRECTORY));
    say("above a descriptor", openat(open("..", O_RDONLY), "..", O_RDONLY));
    say("symlink", symlink("../../secret", "planted"));
    fprintf(stderr, "%u %d\n", random, time(NULL) > 1700000000);
    return 0;
}
