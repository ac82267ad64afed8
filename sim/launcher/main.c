/* gensim: runs a command with the simulator preloaded, and ends as the command does. */
#include "base/options.h"
#include "base/util.h"
#include "launcher/tree.h"

#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, MAX_OPTIONS = 32 };

static volatile pid_t command;

__attribute__((format(printf, 1, 2))) static char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        fatal("the host is out of memory");
    va_end(arguments);
    return text;
}

static void print_usage(FILE *stream)
{
    fputs("usage: gensim [OPTIONS] -- COMMAND...\n"
          "Runs a command, and its children, with a simulated Intel GPU (by default skl).\n\n",
          stream);
    for (const struct option_spec *spec = option_specs; spec->name; spec++)
        fprintf(stream, "  --%s %-*s%s\n", spec->name, 18 - (int)strlen(spec->name),
                spec->argument ? spec->argument : "", spec->help);
}

static void pass_option(const struct option_spec *spec, const char *value)
{
    if (spec->set && !spec->set(value)) {
        fprintf(stderr, "gensim: '%s' is no value for --%s: %s\n", value, spec->name, spec->help);
        exit(EXIT_USAGE);
    }
    /* The command may change folder. */
    char folder[PATH_MAX];
    bool is_relative = spec->argument && strcmp(spec->argument, "FILE") == 0 && value[0] != '/';
    char *passed = is_relative && getcwd(folder, sizeof folder) ? formatted("%s/%s", folder, value) : NULL;
    setenv(spec->variable, passed ? passed : value, true);
    free(passed);
}

static char **parse_options(int argc, char **argv)
{
    struct option table[MAX_OPTIONS] = {0};
    int count = 0;
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        table[count++] = (struct option){spec->name, spec->argument ? required_argument : no_argument, NULL, 0};
        unsetenv(spec->variable);
    }
    table[count++] = (struct option){"help", no_argument, NULL, 'h'};
    table[count++] = (struct option){"version", no_argument, NULL, 'v'};
    options_read_environment();

    for (int code, index; (code = getopt_long(argc, argv, "+h", table, &index)) != -1;)
        switch (code) {
        case 0: pass_option(&option_specs[index], optarg ? optarg : "1"); break;
        case 'h': print_usage(stdout); exit(EXIT_SUCCESS);
        case 'v': puts("gensim " CRULLER_VERSION); exit(EXIT_SUCCESS);
        default: fputs("Try 'gensim --help'.\n", stderr); exit(EXIT_USAGE);
        }
    if (optind == argc) {
        print_usage(stderr);
        exit(EXIT_USAGE);
    }
    return argv + optind;
}

static char *find_library(void)
{
    static const char *const folders[] = {INSTALLED_LIBRARY_FOLDER, "../lib"};
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        fatal("cannot find its own file: %s", strerror(errno));
    const char *home = dirname(self);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *candidate = formatted("%s/%s/libgensim.so", home, folders[i]), *library = realpath(candidate, NULL);
        free(candidate);
        if (library)
            return library;
    }
    fatal("cannot find libgensim.so in %s/%s", home, folders[0]);
}

static void add_to_list(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *list = old && *old ? formatted("%s:%s", old, item) : formatted("%s", item);
    setenv(variable, list, true);
    free(list);
}

static _Noreturn void run_command(char **arguments, const char *library, const char *root)
{
    /* The dynamic loader splits its list at spaces and colons, and has no quoting. */
    char *link = formatted("%s/libgensim.so", root);
    add_to_list("LD_PRELOAD", strpbrk(library, " :") && symlink(library, link) == 0 ? link : library);
    add_to_list("ASAN_OPTIONS", "verify_asan_link_order=0");
    setenv(ROOT_VARIABLE, root, true);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(arguments[0], arguments);
    int error = errno;
    fprintf(stderr, "gensim: cannot run %s: %s\n", arguments[0], strerror(error));
    _exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* What the terminal sends has reached the command already. */
static void forward(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code != SI_KERNEL)
        kill(command, number);
}

static int supervise(char **arguments, const char *library)
{
    static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2};
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &previous);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    const char *root = tree_create();
    command = fork();
    if (command == 0) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &previous, NULL);
        run_command(arguments, library, root);
    }
    if (command < 0) {
        tree_remove();
        fatal("cannot start a process");
    }
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        sigaction(forwarded[i], &(struct sigaction){.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART},
                  NULL);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    int status = 0;
    waitpid(command, &status, 0);
    tree_remove();
    return status;
}

int main(int argc, char **argv)
{
    char **arguments = parse_options(argc, argv);
    char *library = find_library();
    int status = supervise(arguments, library);
    free(library);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}
