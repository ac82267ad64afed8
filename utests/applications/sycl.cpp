// SYCL's unified memory, groups and buffers on the first GPU. Every result is compared with the host's.
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

namespace
{

constexpr int count = 4096, group_size = 64, sub_group_size = 16;
constexpr sycl::specialization_id<int> scale(3);

template <typename T, typename Expected> bool agree(const T *values, Expected expected, double tolerance = 0)
{
    for (int i = 0; i < count; i++)
        if (!(std::fabs(double(values[i]) - double(expected(i))) <= tolerance))
            return false;
    return true;
}

bool three_kinds_of_memory(sycl::queue &queue)
{
    float *shared = sycl::malloc_shared<float>(count, queue), *host = sycl::malloc_host<float>(count, queue),
          *device = sycl::malloc_device<float>(count, queue);
    for (int i = 0; i < count; i++)
        shared[i] = float(i), host[i] = float(2 * i);
    queue.fill(device, 1.5f, count);
    queue.prefetch(shared, count * sizeof *shared);
    queue.parallel_for(count, [=](sycl::id<1> i) { device[i] += shared[i] * 2 + host[i]; });
    std::vector<float> result(count);
    queue.memcpy(result.data(), device, count * sizeof *device).wait();
    return agree(result.data(), [](int i) { return 1.5 + 4 * i; });
}

struct node {
    int value;
    node *next;
};

// The kernel is given only the first node of each list.
bool linked_lists(sycl::queue &queue)
{
    node *heads = sycl::malloc_shared<node>(count, queue), *tail = sycl::malloc_shared<node>(1, queue);
    int *sums = sycl::malloc_shared<int>(count, queue);
    *tail = {100, nullptr};
    for (int i = 0; i < count; i++)
        heads[i] = {i, i % 3 ? tail : nullptr};
    queue.parallel_for(count, [=](sycl::id<1> i) {
        sums[i] = 0;
        for (const node *at = &heads[i]; at; at = at->next)
            sums[i] += at->value;
    });
    queue.wait();
    return agree(sums, [](int i) { return i + (i % 3 ? 100 : 0); });
}

bool reduction_and_atomics(sycl::queue &queue)
{
    int *sum = sycl::malloc_shared<int>(1, queue);
    float *total = sycl::malloc_shared<float>(1, queue);
    *sum = 0, *total = 0;
    queue.parallel_for(sycl::range<1>(count), sycl::reduction(sum, sycl::plus<>()), [=](sycl::id<1> i, auto &partial) {
        partial += int(i);
        sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>{ *total} += 0.5f;
    });
    queue.wait();
    return *sum == count * (count - 1) / 2 && *total == count / 2;
}

bool local_memory_and_scan(sycl::queue &queue)
{
    int *out = sycl::malloc_shared<int>(count, queue);
    queue.submit([&](sycl::handler &handler) {
        sycl::local_accessor<int> ids(group_size, handler);
        handler.parallel_for(sycl::nd_range<1>(count, group_size), [=](sycl::nd_item<1> item) {
            ids[item.get_local_id(0)] = int(item.get_global_id(0));
            sycl::group_barrier(item.get_group());
            out[item.get_global_id(0)] = ids[group_size - 1 - item.get_local_id(0)] +
                                         sycl::inclusive_scan_over_group(item.get_group(), 2, sycl::plus<>());
        });
    });
    queue.wait();
    return agree(out, [](int i) { return (i ^ (group_size - 1)) + 2 * (i % group_size + 1); });
}

bool sub_groups(sycl::queue &queue)
{
    int *out = sycl::malloc_shared<int>(count, queue);
    queue.parallel_for(
        sycl::nd_range<1>(count, group_size), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(sub_group_size)]] {
            sycl::sub_group lanes = item.get_sub_group();
            int id = int(item.get_global_id(0));
            out[id] = sycl::reduce_over_group(lanes, id, sycl::maximum<>()) + sycl::permute_group_by_xor(lanes, id, 1) +
                      sycl::group_broadcast(lanes, id, 3) + sycl::any_of_group(lanes, id % sub_group_size == 5);
        });
    queue.wait();
    return agree(out, [](int i) { return (i | (sub_group_size - 1)) + (i ^ 1) + (i & -sub_group_size) + 3 + 1; });
}

bool maths(sycl::queue &queue)
{
    float *out = sycl::malloc_shared<float>(count, queue);
    queue.parallel_for(count, [=](sycl::id<1> i) {
        float x = float(i) / 1024;
        out[i] = sycl::sin(x) + sycl::exp(x) + std::sqrt(x) + std::log(x + 1) + float(sycl::half(int(i) % 8) * 3);
    });
    queue.wait();
    auto expected = [](int i) {
        double x = i / 1024.0;
        return std::sin(x) + std::exp(x) + std::sqrt(x) + std::log(x + 1) + i % 8 * 3;
    };
    return agree(out, expected, 1e-4);
}

bool buffers_and_specialization(sycl::queue &queue)
{
    std::vector<int> result(count);
    {
        sycl::buffer<int, 2> buffer(result.data(), sycl::range<2>(count / 32, 32));
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor out(buffer, handler, sycl::write_only);
            handler.set_specialization_constant<scale>(7);
            handler.parallel_for(buffer.get_range(), [=](sycl::item<2> item, sycl::kernel_handler kernel) {
                out[item] = int(item.get_linear_id()) * kernel.get_specialization_constant<scale>();
            });
        });
    }
    return agree(result.data(), [](int i) { return 7 * i; });
}

} // namespace

int main()
{
    sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
    int passed = 0, failed = 0;
#define RUN(test) (test(queue) ? ++passed : (std::puts("FAILED " #test), ++failed))
    RUN(three_kinds_of_memory);
    RUN(linked_lists);
    RUN(reduction_and_atomics);
    RUN(local_memory_and_scan);
    RUN(sub_groups);
    RUN(maths);
    RUN(buffers_and_specialization);
    std::printf("%d of %d agree\n", passed, passed + failed);
    return failed;
}
