/* The launcher lays /dev/dri and the GPUs' part of /sys out in a real folder, so listing and reading them needs no
 * pretence: only paths are redirected. The nodes there are plain files, recognised by their inodes. */
#include "preload/preload.h"

#include "base/options.h"
#include "base/util.h"
#include "i915/i915.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static char root[PATH_MAX];

static void read_environment(void)
{
    const char *folder = getenv(ROOT_VARIABLE);
    snprintf(root, sizeof root, "%s", folder ? folder : "");
    options_read_environment();
}

/* Early, in case the process clears its environment. */
__attribute__((constructor)) static void start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
}

__attribute__((destructor)) static void finish(void)
{
    i915_exit();
}

static bool is_simulated(const char *path)
{
    static const char *const prefixes[] = {"/dev/dri",
                                           "/sys/class/drm",
                                           "/sys/dev/char/226:",
                                           "/sys/bus/pci/devices",
                                           "/sys/bus/pci/drivers",
                                           "/sys/devices/pci0000:00"};
    if (!path || path[0] != '/' || (path[1] != 'd' && path[1] != 's'))
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

const char *redirect(struct place *place, const char *path)
{
    place->path = path;
    place->simulated = is_simulated(path);
    if (place->simulated) {
        start();
        if (snprintf(place->storage, sizeof place->storage, "%s%s", root, path) < (int)sizeof place->storage)
            place->path = place->storage;
    }
    return place->path;
}

void hide_root(char *path)
{
    size_t length = strlen(root);
    if (strncmp(path, root, length) == 0 && path[length] == '/')
        memmove(path, path + length, strlen(path + length) + 1);
}

static bool true_status(int folder, const char *path, struct stat *status, int flags)
{
    return syscall(SYS_newfstatat, folder, path, status, flags & AT_SYMLINK_NOFOLLOW) == 0;
}

int node_at(int folder, const struct place *place, int flags)
{
    struct stat status, node_status;
    int saved_errno = errno, found = -1;
    if (root[0] && place->path && strstr(place->path, "render") && true_status(folder, place->path, &status, flags))
        for (unsigned node = 0; node < options.node_count; node++) {
            char path[PATH_MAX + 32];
            snprintf(path, sizeof path, "%s/dev/dri/renderD%u", root, FIRST_RENDER_MINOR + node);
            if (true_status(AT_FDCWD, path, &node_status, 0) && node_status.st_ino == status.st_ino &&
                node_status.st_dev == status.st_dev)
                found = (int)node;
        }
    errno = saved_errno;
    return found;
}

void describe_node(struct stat *status, unsigned node)
{
    bool denied = options.nodes[node] == NODE_DENIED;
    status->st_mode = S_IFCHR | (denied ? 0660 : 0666);
    status->st_rdev = makedev(DRM_MAJOR, FIRST_RENDER_MINOR + node);
    status->st_uid = 0;
    status->st_gid = 0;
    status->st_nlink = 1;
}
