#include "api/fixture.h"

struct node {
    struct node *next;
    cl_ulong value;
};

static void *allocate(size_t size)
{
    cl_device_svm_capabilities capabilities;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities, &capabilities, NULL));
    if (!capabilities)
        test_skip("the device has no shared virtual memory");
    void *memory = clSVMAlloc(the_context(), CL_MEM_READ_WRITE, size, 0);
    CHECK(memory);
    return memory;
}

static void map(void *memory, size_t size)
{
    OK(clEnqueueSVMMap(the_queue(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, memory, size, 0, NULL, NULL));
}

static void unmap(void *memory)
{
    OK(clEnqueueSVMUnmap(the_queue(), memory, 0, NULL, NULL));
}

TEST(svm_list_is_walked_across_allocations)
{
    struct node *nodes[20];
    for (size_t i = 0; i < COUNT(nodes); i++) {
        nodes[i] = allocate(sizeof(struct node));
        map(nodes[i], sizeof(struct node));
        *nodes[i] = (struct node){i ? nodes[i - 1] : NULL, i};
        unmap(nodes[i]);
    }
    cl_kernel kernel = build_kernel(SOURCE(
                                        struct node {
                                            global struct node *next;
                                            ulong value;
                                        };
                                        kernel void k(global struct node * node) {
                                            for (; node; node = node->next)
                                                node->value *= 3;
                                        }),
                                    NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, nodes[COUNT(nodes) - 1]));
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof nodes, nodes));
    launch(kernel, 1, 1);
    launch(kernel, 1, 1);
    for (size_t i = 0; i < COUNT(nodes); i++) {
        map(nodes[i], sizeof(struct node));
        CHECK_EQ(nodes[i]->value, 9 * i);
        unmap(nodes[i]);
    }
    OK(clEnqueueSVMFree(the_queue(), COUNT(nodes), (void **)nodes, NULL, NULL, 0, NULL, NULL));
    OK(clFinish(the_queue()));
}

TEST(svm_pointer_into_an_allocation_indexes_backwards)
{
    cl_int *words = allocate(4096), got[1024];
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *end) { end[-1 - (int)get_global_id(0)] += 5; }), NULL);
    OK(clEnqueueSVMMemFill(the_queue(), words, &(cl_int){2}, sizeof(cl_int), 4096, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(kernel, 0, words + 100));
    launch(kernel, 100, 0);
    OK(clEnqueueSVMMemcpy(the_queue(), CL_TRUE, got, words, sizeof got, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT(got); i++)
        CHECK_EQ(got[i], i < 100 ? 7 : 2);

    cl_mem buffer = clCreateBuffer(the_context(), CL_MEM_USE_HOST_PTR, 4096, words, NULL);
    launch(kernel, 100, 0);
    read_buffer(buffer, got, sizeof got);
    CHECK_EQ(got[0], 12);
    OK(clReleaseMemObject(buffer));
    clSVMFree(the_context(), words);
}
