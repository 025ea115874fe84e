/* Preloaded into the program under test, this makes Linux behave as the environment says:
 *   SIGNAL_AT=n, SIGNAL=s  raises s at the nth moment just before or after a change to the disk
 *   APPEND_TO=path         appends a line to that file when the program first flushes one
 *   CASE_BLIND=1           opens files in any letter case, as macOS and Windows do
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static void moment(void) {
  static int count;
  const char *at = getenv("SIGNAL_AT");
  if (at && ++count == atoi(at)) {
    raise(atoi(getenv("SIGNAL")));
    usleep(200000);
  }
}

static int after(int result) {
  moment();
  return result;
}

int rename(const char *from, const char *to) {
  moment();
  return after(REAL(rename)(from, to));
}

int unlink(const char *path) { return after(REAL(unlink)(path)); }

int fdatasync(int file) {
  static int count;
  const char *path = getenv("APPEND_TO");
  if (path && count++ == 0) {
    FILE *other = fopen(path, "a");
    fputs("# appended meanwhile\n", other);
    fclose(other);
  }
  return after(REAL(fdatasync)(file));
}

/* Respells each part of an absolute path as its folder lists it. */
static const char *folded(const char *path) {
  static __thread char copy[PATH_MAX];
  if (!getenv("CASE_BLIND") || !path || path[0] != '/' || strlen(path) >= PATH_MAX) return path;
  strcpy(copy, path);
  for (char *slash = copy; slash; slash = strchr(slash + 1, '/')) {
    char folder[PATH_MAX] = {0}, *name = slash + 1;
    size_t length = strcspn(name, "/");
    DIR *listing = REAL(opendir)(memcpy(folder, copy, name - copy));
    if (!listing) break;
    for (struct dirent *entry; (entry = readdir(listing));) {
      if (strlen(entry->d_name) == length && !strncasecmp(entry->d_name, name, length))
        memcpy(name, entry->d_name, length);
    }
    closedir(listing);
  }
  return copy;
}

DIR *opendir(const char *path) { return REAL(opendir)(folded(path)); }

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *out) {
  return REAL(statx)(folder, folded(path), flags, mask, out);
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0600;
  va_end(rest);
  int file = REAL(open64)(folded(path), flags, mode);
  return flags & O_CREAT ? after(file) : file;
}
