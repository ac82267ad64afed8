/* Threads and time on the host. */
#ifndef SIM_BASE_HOST_H
#define SIM_BASE_HOST_H

#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)

/* Starts a detached thread that takes none of the application's signals and none of its floating-point traps. */
void host_start_thread(const char *name, void (*run)(void));

uint64_t host_now_ns(void); /* CLOCK_MONOTONIC */
void host_sleep_ns(uint64_t duration);

static inline struct timespec timespec_of_ns(uint64_t ns)
{
    return (struct timespec){.tv_sec = (time_t)(ns / NS_PER_SECOND), .tv_nsec = (long)(ns % NS_PER_SECOND)};
}

#endif
