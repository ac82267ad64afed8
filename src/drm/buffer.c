/* libdrm's own cache of buffers stays off: it would hand back another buffer's old contents. */
#include "drm/buffer.h"

#include <errno.h>
#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <xf86drm.h>

static bool set_cpu_domain(const struct gpu *gpu, const drm_intel_bo *object, bool write)
{
    struct drm_i915_gem_set_domain request = {
        .handle = (uint32_t)object->handle,
        .read_domains = I915_GEM_DOMAIN_CPU,
        .write_domain = write ? I915_GEM_DOMAIN_CPU : 0,
    };
    return !drmIoctl(gpu->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &request);
}

/* Without a shared cache, the GPU has to snoop the CPU's. */
static bool make_coherent(const struct gpu *gpu, const drm_intel_bo *object)
{
    struct drm_i915_gem_caching request = {.handle = (uint32_t)object->handle, .caching = I915_CACHING_CACHED};
    return gpu->has_llc || !drmIoctl(gpu->fd, DRM_IOCTL_I915_GEM_SET_CACHING, &request);
}

/* libdrm cannot pin above 4 GiB, so the pages must lie below. Processes keep next to nothing there, and the search
 * goes on from where the last one ended. Linux places unpinned buffers from the bottom, which we leave to them. */
static void *map_low_pages(size_t size)
{
    const uint64_t lowest = UINT64_C(1) << 29, end = (UINT64_C(1) << 32) - GPU_PAGE_SIZE, stride = 1 << 20;
    static _Atomic uint64_t next;
    uint64_t offset = atomic_load(&next);
    for (uint64_t searched = 0; searched < end - lowest; searched += stride, offset += stride) {
        if (lowest + offset + size > end)
            offset = 0;
        void *wanted = (void *)(uintptr_t)(lowest + offset);
        void *pages =
            mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (pages == wanted) {
            atomic_store(&next, offset + size);
            return pages;
        }
        if (pages != MAP_FAILED)
            munmap(pages, size);
        else if (errno != EEXIST)
            break;
    }
    return NULL;
}

static bool create_pinned(const struct gpu *gpu, size_t size, struct gpu_buffer *buffer)
{
    void *pages = map_low_pages(size);
    if (!pages)
        return false;
    struct gpu_buffer pinned;
    if (!gpu_buffer_wrap(gpu, pages, size, &pinned)) {
        munmap(pages, size);
        return false;
    }
    pinned.is_pinned = true;
    if (drm_intel_bo_set_softpin_offset(pinned.object, (uintptr_t)pages)) {
        gpu_buffer_destroy(&pinned);
        return false;
    }
    *buffer = pinned;
    return true;
}

bool gpu_buffer_create(const struct gpu *gpu, size_t size, enum gpu_buffer_use use, struct gpu_buffer *buffer)
{
    size = align_up(size, GPU_PAGE_SIZE);
    if (use == GPU_BUFFER_PINNED)
        return create_pinned(gpu, size, buffer);
    drm_intel_bo *object = drm_intel_bo_alloc(gpu->manager, "cruller", size, 0);
    if (!object)
        return false;
    void *data = NULL;
    if (use == GPU_BUFFER_UPLOAD && !gpu->has_llc)
        data = drm_intel_gem_bo_map__wc(object);
    else if (use != GPU_BUFFER_PRIVATE && make_coherent(gpu, object))
        data = drm_intel_gem_bo_map__cpu(object);
    if (!data && use != GPU_BUFFER_PRIVATE) {
        drm_intel_bo_unreference(object);
        return false;
    }
    *buffer = (struct gpu_buffer){.object = object, .data = data, .size = size};
    return true;
}

bool gpu_buffer_wrap(const struct gpu *gpu, void *pages, size_t size, struct gpu_buffer *buffer)
{
    drm_intel_bo *object = drm_intel_bo_alloc_userptr(gpu->manager, "host", pages, I915_TILING_NONE, 0, size, 0);
    if (!object)
        return false;
    /* Linux looks at the pages only on first use. Read-only ones must fail now, not take a whole batch with them. */
    if (!set_cpu_domain(gpu, object, false)) {
        drm_intel_bo_unreference(object);
        return false;
    }
    *buffer = (struct gpu_buffer){.object = object, .data = pages, .size = size};
    return true;
}

bool gpu_buffer_import(const struct gpu *gpu, int dma_buf, struct gpu_buffer *buffer)
{
    drm_intel_bo *object = drm_intel_bo_gem_create_from_prime(gpu->manager, dma_buf, 0);
    if (!object)
        return false;
    *buffer = (struct gpu_buffer){.object = object, .size = object->size, .is_imported = true};
    return true;
}

void gpu_buffer_destroy(struct gpu_buffer *buffer)
{
    if (!buffer->object)
        return;
    drm_intel_bo_unreference(buffer->object);
    if (buffer->is_pinned)
        munmap(buffer->data, buffer->size);
    *buffer = (struct gpu_buffer){0};
}

uint8_t *gpu_buffer_begin_cpu_access(const struct gpu *gpu, const struct gpu_buffer *buffer, bool write)
{
    if (!buffer->is_imported)
        return buffer->data;
    return set_cpu_domain(gpu, buffer->object, write) ? drm_intel_gem_bo_map__cpu(buffer->object) : NULL;
}

bool gpu_buffer_point(struct gpu_buffer *holder, uint32_t offset, const struct gpu_buffer *target, uint32_t delta,
                      enum gpu_access access, uint64_t *address)
{
    *address = target->object->offset64 + delta;
    if (holder == target && target->is_pinned)
        return true;
    return !drm_intel_bo_emit_reloc(holder->object, offset, target->object, delta, I915_GEM_DOMAIN_RENDER,
                                    access == GPU_WRITE ? I915_GEM_DOMAIN_RENDER : 0);
}

void gpu_buffer_forget_pointers(struct gpu_buffer *holder)
{
    drm_intel_gem_bo_clear_relocs(holder->object, 0);
}

bool gpu_buffer_wait(const struct gpu_buffer *buffer, int64_t timeout_ns)
{
    int error = drm_intel_gem_bo_wait(buffer->object, timeout_ns);
    return error != -ETIME && error != -ENOMEM;
}
