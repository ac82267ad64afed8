#include "drm/ring.h"

#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <xf86drm.h>

bool gpu_ring_open(const struct gpu *gpu, struct gpu_ring *ring)
{
    ring->context = drm_intel_gem_context_create(gpu->manager);
    if (!ring->context)
        return false;
    /* After a hang, Linux would otherwise run our later batches without the state that earlier ones set. Kernels before
     * 5.1 refuse; there the results of those batches are discarded all the same. */
    struct drm_i915_gem_context_param unrecoverable = {.param = I915_CONTEXT_PARAM_RECOVERABLE, .value = 0};
    drm_intel_gem_context_get_id(ring->context, &unrecoverable.ctx_id);
    drmIoctl(gpu->fd, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &unrecoverable);
    return true;
}

void gpu_ring_close(struct gpu_ring *ring)
{
    if (ring->context)
        drm_intel_gem_context_destroy(ring->context);
    ring->context = NULL;
}

int gpu_ring_submit(const struct gpu_ring *ring, const struct gpu_buffer *batch, uint32_t size)
{
    return -drm_intel_gem_bo_context_exec(batch->object, ring->context, (int)size, I915_EXEC_RENDER);
}
