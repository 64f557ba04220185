// Preloaded into an engine, this stands in for its disk. A file reaches the folder $DISK only when it is synced.
// A sync fails while the file $DISK/broken is there. That of a file whose name has $NEVER_SYNCED in it does nothing.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

int fsync(int file) {
    char link[64], path[PATH_MAX] = {0}, broken[PATH_MAX], unfinished[PATH_MAX], synced[PATH_MAX], block[65536];
    const char *disk = getenv("DISK"), *never_synced = getenv("NEVER_SYNCED");
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0) return -1;
    const char *name = strrchr(path, '/');
    if (!name || !strstr(name, "journal.db") || (never_synced && strstr(name, never_synced))) return 0;
    snprintf(broken, sizeof broken, "%s/broken", disk);
    if (access(broken, F_OK) == 0) return errno = EIO, -1;

    snprintf(unfinished, sizeof unfinished, "%s/unfinished", disk);
    snprintf(synced, sizeof synced, "%s%s", disk, name);
    pthread_mutex_lock(&one_at_a_time);
    // Read through the caller's own descriptor: closing another would give up SQLite's locks on the file.
    int copy = open(unfinished, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ssize_t length;
    for (off_t at = 0; (length = pread(file, block, sizeof block, at)) > 0; at += length) {
        if (write(copy, block, length) != length) abort();
    }
    // A slow disk leaves time for the engine to act too early.
    usleep(5000);
    if (length < 0 || close(copy) || rename(unfinished, synced)) abort();
    pthread_mutex_unlock(&one_at_a_time);
    return 0;
}

int fdatasync(int file) { return fsync(file); }
