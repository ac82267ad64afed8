#include "base/forms.h"

#include "base/util.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *forms;

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

void forms_note(const char *format, ...)
{
    char *form;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&form, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    char **kept = length < 0 ? NULL : (char **)tsearch(form, &forms, compare);
    if (!kept)
        fatal("the host is out of memory");
    if (*kept != form)
        free(form);
    pthread_mutex_unlock(&lock);
}

static void print(const void *node, VISIT visit, void *file)
{
    if (visit == postorder || visit == leaf)
        fprintf(file, "%s\n", *(char *const *)node);
}

void forms_merge(const char *path)
{
    FILE *file = fopen(path, "a+e");
    if (!file || flock(fileno(file), LOCK_EX) != 0)
        fatal("cannot write %s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        forms_note("%.*s", (int)strcspn(line, "\n"), line);
    free(line);

    bool emptied = ftruncate(fileno(file), 0) == 0;
    pthread_mutex_lock(&lock);
    twalk_r(forms, print, file);
    pthread_mutex_unlock(&lock);
    if (fclose(file) != 0 || !emptied)
        fatal("cannot write %s: %s", path, strerror(errno));
}
