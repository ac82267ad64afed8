#ifndef CRULLERC_SERVE_H
#define CRULLERC_SERVE_H

/* Answers the runtime's requests on standard input until it closes, and returns the exit status. */
int serve(void);

#endif
