/* What programs that were tested on Intel's driver count on. */
#include "api/fixture.h"

#include <stdio.h>
#include <stdlib.h>

TEST(api_empty_transfers_do_nothing)
{
    cl_int ones[4] = {1, 1, 1, 1}, got[4];
    cl_mem from = new_buffer(ones, sizeof ones), to = new_buffer(NULL, sizeof got);
    cl_event copied;
    OK(clEnqueueWriteBuffer(the_queue(), to, CL_TRUE, 4, 0, ones, 0, NULL, NULL));
    OK(clEnqueueFillBuffer(the_queue(), to, ones, 4, 4, 0, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(the_queue(), to, to, 4, 4, 0, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(the_queue(), from, to, sizeof ones, 0, 0, 0, NULL, &copied));
    OK(clWaitForEvents(1, &copied));
    read_buffer(to, got, sizeof got);
    CHECK(!memcmp(got, (cl_int[4]){0}, sizeof got));
    CHECK_EQ(clEnqueueCopyBuffer(the_queue(), from, to, sizeof ones + 1, 0, 0, 0, NULL, NULL), CL_INVALID_VALUE);
}

static cl_mem words_of(cl_mem whole, size_t first, size_t count)
{
    cl_int status;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){first * sizeof(cl_int), count * sizeof(cl_int)}, &status);
    OK(status);
    return part;
}

/* Gathered, uniform and vector accesses, an atomic, and an access by address. */
TEST(api_sub_buffers_start_at_any_word)
{
    enum { WORDS = 256, ITEMS = 16, PART = 4 * ITEMS };
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global const int *in, global int *out, global int *count) {
                                        int id = get_global_id(0);
                                        int8 head = vload8(0, in);
                                        global const int *volatile by_address = in;
                                        vstore4(vload4(id, in) + head.s0 + head.s7 + by_address[id], id, out);
                                        atomic_inc(count);
                                    }),
                                    NULL);
    cl_int in[WORDS], got[WORDS];
    for (cl_int i = 0; i < WORDS; i++)
        in[i] = i * i;
    for (size_t first = 1; first < 36; first += 3) {
        cl_mem whole_in = new_buffer(in, sizeof in), whole_out = new_buffer(NULL, sizeof got);
        cl_mem parts[] = {words_of(whole_in, first, PART), words_of(whole_out, first + 1, PART),
                          words_of(whole_out, first, 1)};
        for (cl_uint i = 0; i < COUNT(parts); i++)
            SET_ARGUMENT(kernel, i, parts[i]);
        launch(kernel, ITEMS, 0);
        read_buffer(whole_out, got, sizeof got);
        CHECK_EQ(got[first - 1] | got[first + 1 + PART], 0);
        CHECK_EQ(got[first], ITEMS);
        for (size_t i = 0; i < PART; i++)
            CHECK_EQ(got[first + 1 + i], in[first + i] + in[first] + in[first + 7] + in[first + i / 4]);
    }
}

TEST(api_sub_buffers_at_any_word_are_copied_filled_and_mapped)
{
    enum { WORDS = 128, PART = 40 };
    cl_int in[WORDS], got[WORDS], pattern[4] = {-1, -2, -3, -4};
    for (cl_int i = 0; i < WORDS; i++)
        in[i] = i;
    cl_mem whole = new_buffer(NULL, sizeof got), source = words_of(new_buffer(in, sizeof in), 7, PART);
    cl_mem copied = words_of(whole, 1, PART), filled = words_of(whole, 51, PART);
    OK(clEnqueueCopyBuffer(the_queue(), source, copied, 0, 0, PART * sizeof *in, 0, NULL, NULL));
    OK(clEnqueueFillBuffer(the_queue(), filled, pattern, sizeof pattern, 0, PART * sizeof *in, 0, NULL, NULL));
    const cl_int *mapped = clEnqueueMapBuffer(the_queue(), copied, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
    CHECK_EQ(*mapped, 7);
    read_buffer(whole, got, sizeof got);
    CHECK_EQ(got[0] | got[1 + PART] | got[50] | got[51 + PART], 0);
    for (size_t i = 0; i < PART; i++) {
        CHECK_EQ(got[1 + i], 7 + i);
        CHECK_EQ(got[51 + i], pattern[i % 4]);
    }
}

TEST(api_image_of_a_misaligned_sub_buffer_is_refused)
{
    skip_unless_cruller();
    cl_int status;
    cl_image_desc description = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 4, .buffer = words_of(new_buffer(NULL, 256), 1, 16)};
    CHECK(!clCreateImage(the_context(), 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &description, NULL, &status));
    CHECK_EQ(status, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST(api_argument_names_need_no_option)
{
    char name[16];
    cl_kernel kernel = build_kernel("kernel void k(global float *samples, uint count) { samples[count] = 0; }", NULL);
    OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
    CHECK(!strcmp(name, "count"));
}

TEST(api_source_of_a_given_length_goes_on_after_a_nul)
{
    static const char text[80] = "#define VALUE 3\n\0kernel void k(global int *out) { *out = VALUE; }";
    cl_program program =
        clCreateProgramWithSource(the_context(), 1, &(const char *){text}, &(size_t){sizeof text}, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_int got;
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    launch(kernel, 1, 1);
    read_buffer(out, &got, sizeof got);
    CHECK_EQ(got, 3);
}

static cl_uint device_number(cl_device_info name)
{
    cl_uint value;
    OK(clGetDeviceInfo(the_device(), name, sizeof value, &value, NULL));
    return value;
}

TEST(api_device_is_recognised_as_intels)
{
    char name[128];
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK_CONTAINS(name, "Intel(R)");
    CHECK_CONTAINS(name, "Graphics");
    CHECK(device_has("cl_intel_device_attribute_query"));
    CHECK(device_number(CL_DEVICE_NUM_SLICES_INTEL) * device_number(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL) *
              device_number(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL) >=
          device_number(CL_DEVICE_MAX_COMPUTE_UNITS));

    static const struct {
        const char *name;
        cl_uint version;
    } versions[] = {{"Broadwell", 0x02000000}, {"Skylake", 0x02400000}, {"Gemini Lake", 0x02410000},
                    {"Ice Lake", 0x02c00000},  {"Broxton", 0x0240c000}, {"Elkhart Lake", 0x02c08000}};
    for (size_t i = 0; i < COUNT(versions); i++)
        if (strstr(name, versions[i].name))
            CHECK_EQ(device_number(CL_DEVICE_IP_VERSION_INTEL), versions[i].version);
}

TEST(api_platform_is_intels_only_if_the_user_says_so)
{
    skip_unless_cruller();
    char text[128];
    cl_platform_id platform = the_platform();
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof text, text, NULL));
    CHECK(!strstr(text, "Intel"));
    CHECK(!setenv("CRULLER_IDENTITY", "intel", 1));
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VENDOR, sizeof text, text, NULL));
    CHECK(!strcmp(text, "Intel(R) Corporation"));
    OK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    CHECK_CONTAINS(text, "Intel");
    OK(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    CHECK_CONTAINS(text, "Cruller");
}

/* What Intel's SYCL runtime asks of a driver: a version that its sycl.conf allows, and this call. */
TEST(api_suits_intels_sycl_runtime)
{
    char version[64], *end;
    OK(clGetDeviceInfo(the_device(), CL_DRIVER_VERSION, sizeof version, version, NULL));
    CHECK(strtol(version, &end, 10) >= 20 && end == version + 2 && *end == '.');
    CHECK(strtol(end + 1, &end, 10) > 0 && *end == '.');

    cl_int status, words[] = {5, 6, 7}, read[3];
    CHECK(device_has("cl_intel_create_buffer_with_properties"));
    cl_mem buffer = EXTENSION(clCreateBufferWithPropertiesINTEL)(the_context(), (cl_mem_properties[]){0},
                                                                 CL_MEM_COPY_HOST_PTR, sizeof words, words, &status);
    OK(status);
    read_buffer(buffer, read, sizeof read);
    CHECK(!memcmp(read, words, sizeof read));
    CHECK(!EXTENSION(clCreateBufferWithPropertiesINTEL)(the_context(), (cl_mem_properties[]){1, 1, 0}, 0, 4, NULL,
                                                        &status));
    CHECK_EQ(status, CL_INVALID_VALUE);
}

TEST(api_harmless_slips_are_forgiven)
{
    cl_int status, words[64] = {5, 6, 7};
    cl_mem buffer = new_buffer(words, sizeof words);
    void *nothing = clEnqueueMapBuffer(the_queue(), buffer, CL_TRUE, CL_MAP_READ, 4, 0, 0, NULL, NULL, &status);
    OK(status);
    OK(clEnqueueUnmapMemObject(the_queue(), buffer, nothing, 0, NULL, NULL));
    OK(clEnqueueCopyBuffer(the_queue(), buffer, buffer, 4, 4, 16, 0, NULL, NULL));
    OK(clEnqueueMarker(the_queue(), NULL));
    OK(clEnqueueWaitForEvents(the_queue(), 0, NULL));
    CHECK(clCreateSampler(the_context(), 2, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    CHECK(clCreateBuffer(the_context(), CL_MEM_FORCE_HOST_MEMORY_INTEL, 4, NULL, NULL));
    read_buffer(buffer, words, sizeof words);
    CHECK_EQ(words[1], 6);

    cl_mem_flags flags;
    buffer = clCreateBufferWithProperties(the_context(), (cl_mem_properties[]){CL_MEM_FLAGS, CL_MEM_READ_ONLY, 0}, 0, 4,
                                          NULL, NULL);
    OK(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    CHECK(flags & CL_MEM_READ_ONLY);
}

static cl_int last_texel(cl_mem image, const char *type)
{
    char options[32];
    snprintf(options, sizeof options, "-DIMAGE=%s", type);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global int *out, read_only IMAGE in) { *out = read_imagei(in, get_image_dim(in) - 1).x; }),
        options);
    cl_int got;
    cl_mem out = buffer_argument(kernel, 0, NULL, sizeof got);
    SET_ARGUMENT(kernel, 1, image);
    launch(kernel, 1, 1);
    read_buffer(out, &got, sizeof got);
    return got;
}

TEST(api_images_take_loose_descriptions)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_int words[64], got[6];
    for (cl_int i = 0; i < 64; i++)
        words[i] = i;
    CHECK_EQ(last_texel(clCreateImage3D(the_context(), CL_MEM_COPY_HOST_PTR, &format, 4, 2, 1, 0, 0, words, NULL),
                        "image3d_t"),
             7);
    CHECK_EQ(last_texel(clCreateImage3D(the_context(), CL_MEM_COPY_HOST_PTR, &format, 4, 2, 2, 16, 36, words, NULL),
                        "image3d_t"),
             9 + 7);

    cl_image_desc odd_rows = {CL_MEM_OBJECT_IMAGE2D, 3, 2, .buffer = new_buffer(words, sizeof words)};
    cl_mem image = clCreateImage(the_context(), 0, &format, &odd_rows, NULL, NULL);
    CHECK_EQ(last_texel(image, "image2d_t"), 5);
    OK(clEnqueueReadImage(the_queue(), image, CL_TRUE, (size_t[3]){0}, (size_t[]){3, 2, 1}, 12, 24, got, 0, NULL,
                          NULL));
    CHECK(!memcmp(got, words, sizeof got));

    cl_image_desc ones = {CL_MEM_OBJECT_IMAGE2D, 4, 2, 1, 1, .num_mip_levels = 1, .num_samples = 1};
    CHECK_EQ(last_texel(clCreateImage(the_context(), CL_MEM_COPY_HOST_PTR, &format, &ones, words, NULL), "image2d_t"),
             7);
}

TEST(api_host_queue_ignores_a_size)
{
    cl_int status;
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        the_context(), the_device(), (cl_queue_properties[]){CL_QUEUE_SIZE, 16384, 0}, &status);
    OK(status);
    OK(clFinish(queue));
}
