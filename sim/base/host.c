#include "base/host.h"

#include "base/report.h"

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

static void *enter(void *run)
{
    fesetenv(FE_DFL_ENV);
    ((void (*)(void))run)();
    return NULL;
}

void host_start_thread(const char *name, void (*run)(void))
{
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV); /* so that a sanitizer can report it */
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, enter, (void *)run);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error)
        fatal("cannot start a thread: %s", strerror(error));
    pthread_setname_np(thread, name);
    pthread_detach(thread);
}

uint64_t host_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void host_sleep_ns(uint64_t duration)
{
    struct timespec time = timespec_of_ns(duration);
    nanosleep(&time, NULL);
}
