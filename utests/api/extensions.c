/* The queries and entry points of the small extensions, and of sub-groups. */
#include "api/fixture.h"

TEST(api_device_has_a_place_and_an_identity)
{
    skip_without("cl_khr_device_uuid");
    skip_without("cl_khr_pci_bus_info");
    cl_device_pci_bus_info_khr slot;
    cl_uchar device[CL_UUID_SIZE_KHR], driver[CL_UUID_SIZE_KHR], zeros[CL_UUID_SIZE_KHR] = {0};
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_PCI_BUS_INFO_KHR, sizeof slot, &slot, NULL));
    /* Where every integrated Intel GPU is. */
    CHECK(slot.pci_bus == 0 && slot.pci_device == 2 && slot.pci_function == 0);
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_UUID_KHR, sizeof device, device, NULL));
    OK(clGetDeviceInfo(the_device(), CL_DRIVER_UUID_KHR, sizeof driver, driver, NULL));
    CHECK(memcmp(device, zeros, sizeof zeros) != 0 && memcmp(driver, zeros, sizeof zeros) != 0);
}

TEST(api_queue_from_the_extension)
{
    skip_without("cl_khr_create_command_queue");
    cl_command_queue_properties flags;
    cl_queue_properties_khr list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = EXTENSION(clCreateCommandQueueWithPropertiesKHR)(the_context(), the_device(), list, NULL);
    OK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    CHECK_EQ(flags, CL_QUEUE_PROFILING_ENABLE);
}

TEST(api_suggested_local_size_is_the_one_used)
{
    skip_without("cl_khr_suggested_local_work_size");
    static const size_t ranges[][2] = {{1, 1}, {97, 1}, {4096, 1}, {30, 50}, {2, 512}};
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint2 * out) {
                                        if (!get_global_id(0) && !get_global_id(1))
                                            *out = (uint2)(get_local_size(0), get_local_size(1));
                                    }),
                                    NULL);
    cl_uint used[2];
    cl_mem buffer = buffer_argument(kernel, 0, NULL, sizeof used);
    for (size_t i = 0; i < COUNT(ranges); i++) {
        size_t suggested[2];
        OK(EXTENSION(clGetKernelSuggestedLocalWorkSizeKHR)(the_queue(), kernel, 2, NULL, ranges[i], suggested));
        OK(clEnqueueNDRangeKernel(the_queue(), kernel, 2, NULL, ranges[i], NULL, 0, NULL, NULL));
        read_buffer(buffer, used, sizeof used);
        CHECK(used[0] == suggested[0] && used[1] == suggested[1]);
    }
}

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input)
{
    size_t answer;
    OK(clGetKernelSubGroupInfo(kernel, the_device(), name, sizeof input, &input, sizeof answer, &answer, NULL));
    return answer;
}

TEST(api_sub_group_queries_agree_with_the_kernel)
{
    skip_without("cl_khr_subgroups");
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global uint2 * out) {
                                        if (!get_global_id(0))
                                            *out = (uint2)(get_max_sub_group_size(), get_num_sub_groups());
                                    }),
                                    "-cl-std=CL3.0");
    cl_uint seen[2];
    cl_mem buffer = buffer_argument(kernel, 0, NULL, sizeof seen);
    for (size_t size = 1; size <= 128; size += 9) {
        launch(kernel, size, size);
        read_buffer(buffer, seen, sizeof seen);
        CHECK_EQ(ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, size), seen[0]);
        CHECK_EQ(ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size), seen[1]);
        CHECK_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, seen[1]), seen[0] * seen[1]);
    }
    CHECK_EQ(ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, ask(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0) + 1),
             0);
}
