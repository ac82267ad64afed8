/* Starts a helper process that the application cannot notice. */
#ifndef CORE_SPAWN_H
#define CORE_SPAWN_H

/* Runs `path option` with a socket as its standard input, and gives the other end. The process is no child of the
 * application, and has none of its descriptors, signal settings or preloaded libraries. Returns 0 or an errno. */
int spawn_server(const char *path, const char *option, int *socket);

#endif
