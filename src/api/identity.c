/* The queries by which programs recognise a device. */
#include "api/capabilities.h"

#include <stdlib.h>
#include <sys/param.h>

enum { INTEL_VENDOR_ID = 0x8086 };

/* Some programs refuse every platform but Intel's or Beignet. The user may have us pass for either; the version still
 * says Cruller. */
const struct brand *chosen_brand(void)
{
    static const struct brand ours = {"Cruller", "The Cruller project", "Intel", ""},
                              intel = {"Intel(R) OpenCL Graphics", "Intel(R) Corporation", "Intel(R) Corporation", ""},
                              beignet = {"Intel Gen OCL Driver", "Intel", "Intel", " as beignet"};
    const char *choice = secure_getenv("CRULLER_IDENTITY");
    if (choice && !strcmp(choice, "beignet"))
        return &beignet;
    return choice && !strcmp(choice, "intel") ? &intel : &ours;
}

/* Programs look for "Intel(R)" and "Graphics", which the names of both Intel's driver and Beignet have. */
static void print_name(FILE *text, const void *device)
{
    const struct device_model *model = ((const struct _cl_device_id *)device)->model;
    fprintf(text, "Intel(R) %s %s Graphics", model->part->codename, model->tier);
}

/* The same at every start, and different for each GPU of a machine. */
static cl_int answer_uuid(struct answer out, const struct device_identity *identity)
{
    const cl_device_pci_bus_info_khr *bus = &identity->bus;
    const uint16_t uuid[CL_UUID_SIZE_KHR / sizeof(uint16_t)] = {INTEL_VENDOR_ID,  identity->pci_id, identity->revision,
                                                                bus->pci_domain,  bus->pci_bus,     bus->pci_device,
                                                                bus->pci_function};
    return answer_bytes(out, uuid, sizeof uuid);
}

/* As Intel's driver has packed it since 2023 (HardwareIpVersion, and platforms.h for the numbers). */
static cl_version ip_version(const struct device_part *part)
{
    enum { ARCHITECTURE_SHIFT = 22, RELEASE_SHIFT = 14 };
    return (cl_version)part->generation / 10 << ARCHITECTURE_SHIFT | (cl_version)part->release << RELEASE_SHIFT;
}

/* cl_intel_device_attribute_query. No part of ours has the instructions that its feature flags name. */
static cl_int query_attributes(cl_device_id device, cl_device_info name, struct answer out)
{
    const struct device_limits *limits = &device->limits;
    switch (name) {
    case CL_DEVICE_IP_VERSION_INTEL: return ANSWER(out, cl_version, ip_version(device->part));
    case CL_DEVICE_ID_INTEL: return ANSWER(out, cl_uint, device->identity.pci_id);
    case CL_DEVICE_NUM_SLICES_INTEL: return ANSWER(out, cl_uint, limits->slices);
    case CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL:
        return ANSWER(out, cl_uint, howmany(limits->subslices, limits->slices));
    case CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL:
        return ANSWER(out, cl_uint, howmany(limits->compute_units, limits->subslices));
    case CL_DEVICE_NUM_THREADS_PER_EU_INTEL: return ANSWER(out, cl_uint, device->model->threads_per_eu);
    case CL_DEVICE_FEATURE_CAPABILITIES_INTEL: return ANSWER(out, cl_bitfield, 0);
    default: return UNANSWERED;
    }
}

cl_int query_identity(cl_device_id device, cl_device_info name, struct answer out)
{
    static const char driver_uuid[CL_UUID_SIZE_KHR + 1] = "Cruller " CRULLER_VERSION;
    switch (name) {
    case CL_DEVICE_TYPE: return ANSWER(out, cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM: return ANSWER(out, cl_platform_id, &the_platform);
    case CL_DEVICE_NAME: return answer_printed(out, print_name, device);
    case CL_DEVICE_VENDOR: return answer_text(out, chosen_brand()->device_vendor);
    case CL_DEVICE_VENDOR_ID: return ANSWER(out, cl_uint, INTEL_VENDOR_ID);
    /* Intel's SYCL runtime hides an Intel GPU unless this starts with a year from 20 on (its lib/sycl.conf). */
    case CL_DRIVER_VERSION: return answer_text(out, CRULLER_MONTH ".0 Cruller " CRULLER_VERSION);
    case CL_DEVICE_PROFILE: return answer_text(out, "FULL_PROFILE");
    case CL_DEVICE_VERSION: return answer_text(out, OPENCL_VERSION_TEXT);
    case CL_DEVICE_NUMERIC_VERSION: return ANSWER(out, cl_version, OPENCL_VERSION_NUMBER);
    /* The query allows only a date, so the year 0 stands for "never submitted". */
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return answer_text(out, "v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS: return answer_extension_names(out, device);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return answer_features(out, device, FEATURE_EXTENSION);
    case CL_DEVICE_AVAILABLE: return ANSWER(out, cl_bool, CL_TRUE);
    case CL_DEVICE_REFERENCE_COUNT: return ANSWER(out, cl_uint, 1);
    case CL_DEVICE_UUID_KHR: return answer_uuid(out, &device->identity);
    case CL_DRIVER_UUID_KHR: return answer_bytes(out, driver_uuid, CL_UUID_SIZE_KHR);
    case CL_DEVICE_LUID_VALID_KHR: return ANSWER(out, cl_bool, CL_FALSE);
    case CL_DEVICE_LUID_KHR: return answer_bytes(out, (cl_uchar[CL_LUID_SIZE_KHR]){0}, CL_LUID_SIZE_KHR);
    case CL_DEVICE_NODE_MASK_KHR: return ANSWER(out, cl_uint, 0);
    case CL_DEVICE_PCI_BUS_INFO_KHR: return answer_bytes(out, &device->identity.bus, sizeof device->identity.bus);
    default: return query_attributes(device, name, out);
    }
}
