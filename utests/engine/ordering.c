#include "api/fixture.h"

#include <stdatomic.h>
#include <unistd.h>

enum { WORDS = 64, BUFFERS = 4, COMMANDS = 150 };

/* Reads at an address that all work-items share too, as such loads may take another way through the caches. */
static const char mix[] = SOURCE(kernel void k(global uint *target, constant uint *source, uint salt) {
    uint i = get_global_id(0);
    target[i] = target[i] * 3 + source[63 - i] + source[5] + salt;
});

static const char append_digit[] =
    SOURCE(kernel void k(global int *number, int digit) { *number = *number * 10 + digit; });

static cl_int status_of(cl_event event)
{
    cl_int status;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static cl_event new_gate(void)
{
    return clCreateUserEvent(the_context(), NULL);
}

struct graph {
    cl_kernel kernel;
    cl_mem buffers[BUFFERS];
    cl_uint model[BUFFERS][WORDS];
    cl_uint host[COMMANDS][WORDS], expected[COMMANDS][WORDS];
    cl_event last[BUFFERS];
};

/* Enqueues a random command after the last ones that used its buffers, and does the same to the model. */
static void add_command(struct graph *graph, cl_command_queue queue, int index, cl_event gate, bool names_all)
{
    unsigned to = test_random() % BUFFERS, from = (to + 1 + test_random() % (BUFFERS - 1)) % BUFFERS;
    cl_uint salt = (cl_uint)test_random(), *target = graph->model[to], *source = graph->model[from];
    cl_event waits[3] = {gate}, done;
    cl_uint count = gate != NULL;
    for (int i = 0; i < 2 && names_all; i++)
        if (graph->last[i ? from : to])
            waits[count++] = graph->last[i ? from : to];
    const cl_event *list = count ? waits : NULL;
    const size_t size = sizeof graph->model[0];

    switch (test_random() % 8) {
    case 0:
        for (int i = 0; i < WORDS; i++)
            graph->host[index][i] = graph->expected[index][i] = target[i] = salt + i;
        OK(clEnqueueWriteBuffer(queue, graph->buffers[to], CL_FALSE, 0, size, graph->host[index], count, list, &done));
        break;
    case 1:
        memcpy(graph->expected[index], target, size);
        OK(clEnqueueReadBuffer(queue, graph->buffers[to], CL_FALSE, 0, size, graph->host[index], count, list, &done));
        break;
    case 2:
        memcpy(target, source, size / 2);
        OK(clEnqueueCopyBuffer(queue, graph->buffers[from], graph->buffers[to], 0, 0, size / 2, count, list, &done));
        break;
    default:
        for (int i = 0; i < WORDS; i++)
            target[i] = target[i] * 3 + source[WORDS - 1 - i] + source[5] + salt;
        SET_ARGUMENT(graph->kernel, 0, graph->buffers[to]);
        SET_ARGUMENT(graph->kernel, 1, graph->buffers[from]);
        SET_ARGUMENT(graph->kernel, 2, salt);
        OK(clEnqueueNDRangeKernel(queue, graph->kernel, 1, NULL, &(size_t){WORDS}, NULL, count, list, &done));
    }
    graph->last[to] = graph->last[from] = done;
}

static void run_random_graph(cl_command_queue_properties properties, unsigned queue_count)
{
    static struct graph graph;
    cl_command_queue queues[] = {new_queue(properties), new_queue(properties), new_queue(properties)};
    graph.kernel = build_kernel(mix, NULL);
    for (int i = 0; i < BUFFERS; i++)
        graph.buffers[i] = new_buffer(NULL, sizeof graph.model[i]);
    bool names_all = queue_count > 1 || properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_event gate = NULL;
    for (int i = 0; i < COMMANDS; i++) {
        if (i % 50 == 20)
            gate = new_gate();
        add_command(&graph, queues[test_random() % queue_count], i, i % 50 == 20 ? gate : NULL, names_all);
        if (i % 50 == 40)
            OK(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    for (unsigned i = 0; i < queue_count; i++)
        OK(clFlush(queues[i]));
    for (unsigned i = 0; i < queue_count; i++)
        OK(clFinish(queues[i]));
    CHECK(!memcmp(graph.host, graph.expected, sizeof graph.host));
    for (int i = 0; i < BUFFERS; i++) {
        read_buffer(graph.buffers[i], graph.host[0], sizeof graph.host[0]);
        CHECK(!memcmp(graph.host[0], graph.model[i], sizeof graph.model[i]));
    }
}

TEST(order_of_an_in_order_queue)
{
    run_random_graph(0, 1);
}

TEST(order_across_queues)
{
    run_random_graph(CL_QUEUE_PROFILING_ENABLE, 3);
}

TEST(order_of_out_of_order_queues)
{
    run_random_graph(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 2);
}

struct digits {
    cl_kernel kernel;
    cl_mem number;
};

static struct digits new_digits(void)
{
    cl_kernel kernel = build_kernel(append_digit, NULL);
    return (struct digits){kernel, buffer_argument(kernel, 0, NULL, sizeof(cl_int))};
}

static cl_event append(struct digits digits, cl_command_queue queue, cl_int digit, cl_event after)
{
    cl_event done;
    SET_ARGUMENT(digits.kernel, 1, digit);
    OK(clEnqueueNDRangeKernel(queue, digits.kernel, 1, NULL, &(size_t){1}, NULL, after != NULL, after ? &after : NULL,
                              &done));
    return done;
}

static cl_int number_of(struct digits digits)
{
    cl_int number;
    read_buffer(digits.number, &number, sizeof number);
    return number;
}

TEST(order_lets_commands_pass_a_gate_but_not_a_barrier)
{
    skip_unless_cruller();
    struct digits digits = new_digits();
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = new_gate(), marker;
    append(digits, queue, 2, gate);
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    cl_event passing = append(digits, queue, 1, NULL);
    OK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    cl_event held = append(digits, queue, 3, NULL);
    OK(clWaitForEvents(1, &passing));
    CHECK_EQ(status_of(marker), CL_QUEUED);
    CHECK_EQ(status_of(held), CL_QUEUED);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    CHECK_EQ(number_of(digits), 123);
}

TEST(order_passes_a_failure_to_dependants_only)
{
    skip_unless_cruller();
    struct digits digits = new_digits();
    cl_event gate = new_gate(), first = append(digits, the_queue(), 1, gate);
    cl_event second = append(digits, new_queue(0), 2, first), unrelated = append(digits, the_queue(), 3, NULL);
    OK(clSetUserEventStatus(gate, -7));
    CHECK_EQ(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CHECK(status_of(first) < 0 && status_of(second) < 0 && status_of(append(digits, the_queue(), 4, first)) < 0);
    cl_int number;
    CHECK_EQ(clEnqueueReadBuffer(the_queue(), digits.number, CL_TRUE, 0, sizeof number, &number, 1, &first, NULL),
             CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    OK(clWaitForEvents(1, &unrelated));
    CHECK_EQ(number_of(digits), 3);
}

TEST(order_holds_through_host_memory)
{
    struct digits digits = new_digits();
    cl_mem copy = new_buffer(NULL, sizeof(cl_int));
    cl_int passed_on = 0;
    append(digits, the_queue(), 7, NULL);
    OK(clEnqueueReadBuffer(the_queue(), digits.number, CL_FALSE, 0, sizeof passed_on, &passed_on, 0, NULL, NULL));
    OK(clEnqueueWriteBuffer(the_queue(), copy, CL_FALSE, 0, sizeof passed_on, &passed_on, 0, NULL, NULL));
    CHECK_EQ(number_of((struct digits){.number = copy}), 7);

    append(digits, the_queue(), 8, NULL);
    void *mapped = clEnqueueMapBuffer(the_queue(), digits.number, CL_FALSE, CL_MAP_READ, 0, 4, 0, NULL, NULL, NULL);
    OK(clEnqueueWriteBuffer(the_queue(), copy, CL_FALSE, 0, 4, mapped, 0, NULL, NULL));
    CHECK_EQ(number_of((struct digits){.number = copy}), 78);
}

TEST(order_of_a_deep_chain_of_markers)
{
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    skip_unless_cruller();
    cl_event gate = new_gate(), last = gate;
    for (int i = 0; i < 200000; i++) {
        cl_event previous = last;
        OK(clEnqueueMarkerWithWaitList(queue, 1, &previous, &last));
        if (previous != gate)
            OK(clReleaseEvent(previous));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK_EQ(status_of(last), CL_COMPLETE);
}

TEST(event_completes_when_only_polled)
{
    struct digits digits = new_digits();
    cl_int number = 0;
    cl_event read;
    append(digits, the_queue(), 4, NULL);
    append(digits, the_queue(), 2, NULL);
    OK(clEnqueueReadBuffer(the_queue(), digits.number, CL_FALSE, 0, sizeof number, &number, 0, NULL, &read));
    OK(clFlush(the_queue()));
    while (status_of(read) > CL_COMPLETE)
        usleep(100);
    CHECK_EQ(number, 42);
}

/* The dependant is asked first, so what it waits for has had at least as long. */
TEST(event_never_runs_beside_what_it_waits_for)
{
    cl_kernel slow = build_kernel(SOURCE(kernel void k(global uint * p) {
                                      for (uint i = 0; i < 200000; i++)
                                          *p = *p * 3 + i;
                                  }),
                                  NULL);
    struct digits busy = new_digits(), idle = new_digits();
    SET_ARGUMENT(slow, 0, busy.number);
    cl_int number;
    cl_event first, dependants[3];
    OK(clEnqueueNDRangeKernel(the_queue(), slow, 1, NULL, &(size_t){1}, NULL, 0, NULL, &first));
    OK(clEnqueueReadBuffer(the_queue(), idle.number, CL_FALSE, 0, sizeof number, &number, 1, &first, &dependants[0]));
    OK(clEnqueueMarkerWithWaitList(the_queue(), 1, &first, &dependants[1]));
    dependants[2] = append(idle, the_queue(), 1, first);
    for (int i = 0; i < 3; i++)
        CHECK(status_of(dependants[i]) > CL_RUNNING || status_of(first) == CL_COMPLETE);
    OK(clFinish(the_queue()));
}

static atomic_int callbacks;

static void CL_CALLBACK count_callback(cl_event event, cl_int status, void *expected)
{
    CHECK_EQ(status, (intptr_t)expected);
    CHECK(status_of(event) <= status);
    callbacks++;
}

TEST(event_callbacks_hear_each_status)
{
    struct digits digits = new_digits();
    cl_event gate = new_gate(), done = append(digits, the_queue(), 1, gate);
    for (intptr_t status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        OK(clSetEventCallback(done, (cl_int)status, count_callback, (void *)status));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(the_queue()));
    while (callbacks < 3)
        usleep(100);
    OK(clSetEventCallback(done, CL_COMPLETE, count_callback, (void *)CL_COMPLETE));
    while (callbacks < 4)
        usleep(100);
}

static void CL_CALLBACK release_event(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    OK(status);
    OK(clReleaseEvent(event));
}

static void CL_CALLBACK count_context(cl_context context, void *unused)
{
    (void)context, (void)unused;
    callbacks++;
}

TEST(event_callback_may_drop_the_last_reference_to_its_context)
{
    cl_device_id device = the_device();
    for (int i = 1; i <= 20; i++) {
        cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
        cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
        cl_event done;
        OK(clSetContextDestructorCallback(context, count_context, NULL));
        OK(clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, 64, 0, NULL, &done));
        OK(clSetEventCallback(done, CL_COMPLETE, release_event, NULL));
        OK(clReleaseContext(context));
        OK(clReleaseMemObject(buffer));
        OK(clReleaseCommandQueue(queue));
        while (callbacks < i)
            usleep(100);
    }
}

TEST(profiling_never_runs_backwards)
{
    struct digits digits = new_digits();
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    static cl_event events[600];
    cl_int number;
    cl_event gate = new_gate();
    for (size_t i = 0; i < COUNT(events); i++) {
        if (i % 200 == 150)
            OK(clEnqueueReadBuffer(queue, digits.number, CL_FALSE, 0, sizeof number, &number, 0, NULL, &events[i]));
        else if (i % 7 == 3)
            OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &events[i]));
        else
            events[i] = append(digits, queue, 0, i == 100 ? gate : NULL);
        /* A batch must not write into an event that is gone. */
        OK(clReleaseEvent(append(digits, queue, 0, NULL)));
    }
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    cl_ulong last_end = 0, times[4];
    for (size_t i = 0; i < COUNT(events); i++) {
        for (cl_uint j = 0; j < 4; j++)
            OK(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_QUEUED + j, sizeof *times, &times[j], NULL));
        CHECK(times[0] && times[0] <= times[1] && times[1] <= times[2] && times[2] <= times[3] && last_end <= times[2]);
        CHECK(times[3] - times[0] < UINT64_C(600000000000));
        last_end = times[3];
    }
}
