/* cl_intel_create_buffer_with_properties. Intel's SYCL runtime makes every buffer with this call. */
#include "api/extensions/extension.h"

static cl_mem create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host_ptr, cl_int *errcode_ret)
{
    cl_int status;
    cl_mem buffer = clCreateBufferWithProperties(context, properties, flags, size, host_ptr, &status);
    report(errcode_ret, status == CL_INVALID_PROPERTY ? CL_INVALID_VALUE : status);
    return buffer;
}

static const struct entry_point entry_points[] = {{"clCreateBufferWithPropertiesINTEL", create}, {0}};

const struct extension buffer_properties_extension = {FEATURE_INTEL_CREATE_BUFFER_WITH_PROPERTIES, entry_points, NULL};
