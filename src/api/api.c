#include "api/api.h"

#include <stdlib.h>

cl_int answer_bytes(struct answer out, const void *data, size_t size)
{
    REQUIRE(!out.value || out.room >= size, CL_INVALID_VALUE);
    if (out.value && size)
        memcpy(out.value, data, size);
    if (out.size)
        *out.size = size;
    return CL_SUCCESS;
}

cl_int answer_text(struct answer out, const char *text)
{
    return text ? answer_bytes(out, text, strlen(text) + 1) : answer_bytes(out, "", 1);
}

cl_int answer_printed(struct answer out, void (*write)(FILE *text, const void *subject), const void *subject)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream, CL_OUT_OF_HOST_MEMORY);
    write(stream, subject);
    bool is_whole = !ferror(stream);
    cl_int status = !fclose(stream) && is_whole && text ? answer_text(out, text) : CL_OUT_OF_HOST_MEMORY;
    free(text);
    return status;
}

cl_int retain_handle(void *handle, enum object_kind kind, cl_int error)
{
    REQUIRE(object_is(handle, kind), error);
    object_retain_user(handle);
    return CL_SUCCESS;
}

cl_int release_handle(void *handle, enum object_kind kind, cl_int error)
{
    REQUIRE(object_is(handle, kind) && object_take_user_reference(handle), error);
    object_release(handle);
    return CL_SUCCESS;
}

cl_int check_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    REQUIRE(!count == !devices, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(devices[i] == context->device, CL_INVALID_DEVICE);
    return CL_SUCCESS;
}

cl_int check_events(cl_context context, cl_uint count, const cl_event *events, cl_int not_an_event)
{
    REQUIRE(count && events, not_an_event);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(object_is(events[i], OBJECT_EVENT), not_an_event);
        REQUIRE(events[i]->context == context, CL_INVALID_CONTEXT);
    }
    return CL_SUCCESS;
}

bool property_is_repeated(const void *list, const void *property, size_t word_size)
{
    for (const char *earlier = list; earlier != property; earlier += 2 * word_size)
        if (!memcmp(earlier, property, word_size))
            return true;
    return false;
}
