#include "stop.h"

#include "support/test.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STOPPED_BY_SIMULATOR = 70 };

const char *stop_message(void (*offence)(const void *), const void *argument)
{
    static char message[4096];
    int log = memfd_create("stderr", 0);
    CHECK(log >= 0);
    fflush(NULL);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        dup2(log, STDERR_FILENO);
        offence(argument);
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    ssize_t length = pread(log, message, sizeof message - 1, 0);
    CHECK(length >= 0);
    message[length] = '\0';
    close(log);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != STOPPED_BY_SIMULATOR)
        FAIL("the simulator did not stop the run (wait status %#x):\n%s", status, message);
    return message;
}
