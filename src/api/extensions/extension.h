/* What an extension adds to the API. Each is a file of this folder, with a line in the list below. */
#ifndef API_EXTENSIONS_EXTENSION_H
#define API_EXTENSIONS_EXTENSION_H

#include "api/capabilities.h"

struct entry_point {
    const char *name;
    void *function;
};

/* A device without the feature has neither its entry points nor its queries. Either may be NULL. */
struct extension {
    enum feature feature;
    const struct entry_point *entry_points;                                              /* up to one with no name */
    cl_int (*query_device)(cl_device_id device, cl_device_info name, struct answer out); /* UNANSWERED if not its own */
};

/* clang-format off */
#define API_EXTENSIONS(X) \
    X(beignet) \
    X(buffer_properties) \
    X(planar_yuv) \
    X(format_query) \
    X(gl_sharing) \
    X(gl_event) \
    X(pipe) \
    X(spir) \
    X(unified_memory) \
    X(device_address) \
    X(command_buffer) \
    X(mutable_dispatch) \
    X(spirv_queries) \
    X(queue_families)
/* clang-format on */

#define X(name) extern const struct extension name##_extension;
API_EXTENSIONS(X)
#undef X

/* NULL if no extension of the device has it. */
void *extension_entry_point(cl_device_id device, const char *name);
cl_int query_extensions(cl_device_id device, cl_device_info name, struct answer out);

#endif
