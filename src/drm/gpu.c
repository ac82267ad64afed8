#include "drm/gpu.h"

#include "drm/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

enum {
    DRM_DEVICE_MAJOR = 226,
    TIMESTAMP_REGISTER = 0x2358,
    NARROWEST_WIDTH = 8,
    /* The parser's fourth version allows the registers that hold Haswell's atomics bits (i915_cmd_parser.c). */
    PARSER_WITH_L3_ATOMICS = 4,
};

#define MIB (UINT64_C(1) << 20)

static int parameter(int fd, int name, int otherwise)
{
    int value = 0;
    drm_i915_getparam_t request = {.param = name, .value = &value};
    return drmIoctl(fd, DRM_IOCTL_I915_GETPARAM, &request) ? otherwise : value;
}

static FILE *open_attribute(unsigned node, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/dev/char/%d:%u/device/%s", DRM_DEVICE_MAJOR, node, name);
    return fopen(path, "re");
}

/* Asks sysfs, because opening another GPU's node would wake that GPU. */
static bool node_is_i915(unsigned node, struct gpu *gpu)
{
    FILE *file = open_attribute(node, "uevent");
    if (!file)
        return false;
    bool is_i915 = false;
    for (char line[256]; fgets(line, sizeof line, file);) {
        is_i915 |= !strcmp(line, "DRIVER=i915\n");
        sscanf(line, "PCI_SLOT_NAME=%x:%x:%x.%x", &gpu->pci.domain, &gpu->pci.bus, &gpu->pci.device,
               &gpu->pci.function);
    }
    fclose(file);
    return is_i915;
}

static unsigned read_clock_mhz(unsigned node)
{
    enum { CARDS = 4, TYPICAL_MHZ = 1000 };
    unsigned mhz = 0;
    for (unsigned card = 0; card < CARDS && !mhz; card++) {
        char name[64];
        snprintf(name, sizeof name, "drm/card%u/gt_max_freq_mhz", card);
        FILE *file = open_attribute(node, name);
        if (file && fscanf(file, "%u", &mhz) != 1)
            mhz = 0;
        if (file)
            fclose(file);
    }
    return mhz ? mhz : TYPICAL_MHZ;
}

/* Linux only tells whether it swizzles in answer to tiling a buffer. It never does from Gen8 on. */
static bool probe_swizzling(struct gpu *gpu)
{
    if (gpu->part->generation >= 80)
        return true;
    drm_intel_bo *probe = drm_intel_bo_alloc(gpu->manager, "probe", GPU_PAGE_SIZE, 0);
    if (!probe)
        return false;
    uint32_t tiling = I915_TILING_X, swizzle = I915_BIT_6_SWIZZLE_NONE;
    bool is_known = !drm_intel_bo_set_tiling(probe, &tiling, 512) && !drm_intel_bo_get_tiling(probe, &tiling, &swizzle);
    gpu->has_swizzling = swizzle != I915_BIT_6_SWIZZLE_NONE;
    drm_intel_bo_unreference(probe);
    return is_known;
}

static void count_units(struct gpu *gpu)
{
    const struct device_model *model = gpu->model;
    int subslices = parameter(gpu->fd, I915_PARAM_SUBSLICE_TOTAL, 0), eus = parameter(gpu->fd, I915_PARAM_EU_TOTAL, 0);
    gpu->subslices = subslices > 0 ? (unsigned)subslices : model->subslices;
    gpu->eus = eus > 0 ? (unsigned)eus : model->eus;
    gpu->threads = gpu->eus * model->threads_per_eu;

    unsigned smallest_subslice = gpu->eus / gpu->subslices * model->threads_per_eu;
    gpu->group_threads = smallest_subslice < model->group_threads ? smallest_subslice : model->group_threads;
    gpu->max_group_size = DEVICE_MAX_GROUP_SIZE;
    while (gpu->max_group_size > gpu->group_threads * NARROWEST_WIDTH)
        gpu->max_group_size /= 2;
}

/* Gen7 has 2 GiB of addresses, and libdrm keeps later parts below 4 GiB. The rest of each is left for our own buffers
 * and for fragmentation. */
static void size_memory(struct gpu *gpu)
{
    uint64_t addressable = gpu->part->address_bits == 32 ? 1536 * MIB : 3584 * MIB;
    uint64_t half_of_ram = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2 / MIB * MIB;
    gpu->memory_size = half_of_ram < addressable ? half_of_ram : addressable;
    gpu->max_allocation = gpu->memory_size < 1024 * MIB ? gpu->memory_size : 1024 * MIB;
}

/* For kernels that are too old to be asked (intel_gt_clock_utils.c). */
static int usual_timestamp_hz(const struct device_part *part)
{
    return part->generation < 90 ? 12500000 : part->is_low_power ? 19200000 : 12000000;
}

static bool describe(struct gpu *gpu, unsigned node, enum gpu_absence *absence)
{
    gpu->pci_id = (uint16_t)parameter(gpu->fd, I915_PARAM_CHIPSET_ID, 0);
    gpu->model = device_model_by_pci_id(gpu->pci_id);
    *absence = GPU_UNKNOWN_ID;
    if (!gpu->model)
        return false;
    gpu->part = gpu->model->part;

    /* libdrm allows an eighth of this size in relocations, less two. */
    gpu->manager = drm_intel_bufmgr_gem_init(gpu->fd, (GPU_MAX_POINTERS + 2) * 8);
    *absence = GPU_REFUSED_BY_LIBDRM;
    if (!gpu->manager)
        return false;

    count_units(gpu);
    size_memory(gpu);
    gpu->revision = (uint8_t)parameter(gpu->fd, I915_PARAM_REVISION, 0);
    gpu->clock_mhz = read_clock_mhz(node);
    int hz = parameter(gpu->fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY, 0);
    gpu->timestamp_hz = (uint64_t)(hz > 0 ? hz : usual_timestamp_hz(gpu->part));
    gpu->has_llc = parameter(gpu->fd, I915_PARAM_HAS_LLC, 0);
    gpu->has_l3_atomics_control =
        gpu->part->generation == 75 && parameter(gpu->fd, I915_PARAM_CMD_PARSER_VERSION, 0) >= PARSER_WITH_L3_ATOMICS;
    *absence = GPU_OUT_OF_MEMORY;
    /* A process looks for its GPU only once, so one failed allocation must not hide it. */
    for (unsigned attempt = 0; attempt < 3; attempt++)
        if (probe_swizzling(gpu))
            return true;
    return false;
}

static struct gpu *open_node(unsigned node, enum gpu_absence *absence)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    *absence = GPU_OUT_OF_MEMORY;
    if (!gpu)
        return NULL;
    gpu->fd = -1;
    *absence = GPU_OTHER_DRIVER;
    if (node_is_i915(node, gpu)) {
        char path[64];
        snprintf(path, sizeof path, "/dev/dri/renderD%u", node);
        gpu->fd = open(path, O_RDWR | O_CLOEXEC);
        *absence = errno == EACCES || errno == EPERM ? GPU_NO_PERMISSION : GPU_NO_RENDER_NODE;
    }
    if (gpu->fd >= 0 && describe(gpu, node, absence))
        return gpu;
    gpu_close(gpu);
    return NULL;
}

struct gpu *gpu_open(enum gpu_absence *absence)
{
    *absence = GPU_NO_RENDER_NODE;
    DIR *folder = opendir("/dev/dri");
    if (!folder)
        return NULL;
    struct gpu *gpu = NULL;
    for (const struct dirent *entry; !gpu && (entry = readdir(folder));) {
        unsigned node;
        enum gpu_absence reason;
        if (sscanf(entry->d_name, "renderD%u", &node) != 1)
            continue;
        gpu = open_node(node, &reason);
        if (!gpu && reason > *absence)
            *absence = reason;
    }
    closedir(folder);
    return gpu;
}

void gpu_close(struct gpu *gpu)
{
    if (gpu->manager)
        drm_intel_bufmgr_destroy(gpu->manager);
    if (gpu->fd >= 0)
        close(gpu->fd);
    free(gpu);
}

bool gpu_read_timestamp(const struct gpu *gpu, uint64_t *ticks)
{
    return !drm_intel_reg_read(gpu->manager, TIMESTAMP_REGISTER | I915_REG_READ_8B_WA, ticks);
}

uint64_t gpu_ticks_to_ns(const struct gpu *gpu, uint64_t ticks)
{
    const uint64_t second = 1000000000;
    return ticks / gpu->timestamp_hz * second + ticks % gpu->timestamp_hz * second / gpu->timestamp_hz;
}
