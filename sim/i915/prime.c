/* dma-buf. Exporting an object moves its pages into a memory file, which can be mapped, measured with lseek and sent to
 * another process as a dma-buf can. Fences and tiling are shared only within a process. */
#include "i915/kernel.h"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FILE_NAME "gensim-dma-buf"

static struct object *shared_objects;

/* Takes the descriptor, and returns the file's pages or NULL. */
static uint8_t *share(struct object *object, int fd)
{
    struct stat status;
    void *pages = fd >= 0 && fstat(fd, &status) == 0
                      ? mmap(NULL, object->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                      : MAP_FAILED;
    if (pages == MAP_FAILED) {
        close(fd);
        return NULL;
    }
    object->dma_buf = fd;
    object->dma_buf_inode = status.st_ino;
    object->next_shared = shared_objects;
    shared_objects = object;
    return pages;
}

void prime_forget(struct object *object)
{
    if (object->dma_buf < 0)
        return;
    struct object **link = &shared_objects;
    while (*link != object)
        link = &(*link)->next_shared;
    *link = object->next_shared;
    close(object->dma_buf);
}

static int move_to_file(struct object *object)
{
    int fd = memfd_create(FILE_NAME, MFD_CLOEXEC);
    if (fd < 0)
        return -errno;
    if (ftruncate(fd, (off_t)object->size) != 0) {
        close(fd);
        return -ENOMEM;
    }
    uint8_t *pages = share(object, fd);
    if (!pages)
        return -ENOMEM;
    if (object->pages) {
        memcpy(pages, object->pages, object->size);
        pages_redirect(object->pages, pages);
        munmap(pages, object->size);
    } else {
        object->pages = pages;
    }
    return 0;
}

int ioctl_handle_to_fd(struct i915_file *file, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct object *object = object_lookup(file, prime->handle);
    if (prime->flags & ~(DRM_CLOEXEC | DRM_RDWR))
        return -EINVAL;
    if (!object)
        return -ENOENT;
    if (object->is_userptr)
        return -EINVAL;
    if (object->dma_buf < 0)
        object_wait(object, false);
    int error = object->dma_buf < 0 ? move_to_file(object) : 0;
    if (error)
        return error;
    views_to_memory(object);
    prime->fd = fcntl(object->dma_buf, prime->flags & DRM_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
    return prime->fd < 0 ? -errno : 0;
}

static bool is_dma_buf(int fd)
{
    static const char expected[] = "/memfd:" FILE_NAME " ";
    char path[32], target[sizeof expected - 1];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return readlink(path, target, sizeof target) == sizeof target && memcmp(target, expected, sizeof target) == 0;
}

/* Gives a new reference. */
static int import(int fd, struct object **imported)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return -EBADF;
    if (!is_dma_buf(fd))
        return -EINVAL;
    for (struct object *object = shared_objects; object; object = object->next_shared)
        if (object->dma_buf_inode == status.st_ino) {
            object->references++;
            *imported = object;
            return 0;
        }
    *imported = object_create(status.st_size);
    (*imported)->pages = share(*imported, fcntl(fd, F_DUPFD_CLOEXEC, 0));
    if ((*imported)->pages)
        return 0;
    object_release(*imported);
    return -ENOMEM;
}

int ioctl_fd_to_handle(struct i915_file *file, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct object *object;
    int error = import(prime->fd, &object);
    if (error)
        return error;
    for (prime->handle = 1; prime->handle <= file->objects.capacity; prime->handle++)
        if (handles_find(&file->objects, prime->handle) == object) {
            object_release(object);
            return 0;
        }
    prime->handle = handles_add(&file->objects, object);
    return 0;
}

int i915_dma_buf_sync(int fd, const void *argument)
{
    if (!is_dma_buf(fd))
        return -ENOTTY;
    uint64_t flags = ((const struct dma_buf_sync *)argument)->flags;
    if (flags & ~(uint64_t)DMA_BUF_SYNC_VALID_FLAGS_MASK || !(flags & DMA_BUF_SYNC_RW))
        return -EINVAL;
    struct object *object;
    pthread_mutex_lock(&kernel_lock);
    int error = import(fd, &object);
    if (!error) {
        object_wait(object, flags & DMA_BUF_SYNC_WRITE);
        views_to_memory(object);
        object_release(object);
    }
    pthread_mutex_unlock(&kernel_lock);
    return error;
}
