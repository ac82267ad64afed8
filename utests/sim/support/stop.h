/* The simulator ends the process at a broken rule, so a test of one runs the offence in a child. */
#ifndef UTESTS_SIM_STOP_H
#define UTESTS_SIM_STOP_H

/* Runs offence(argument) in a child and returns what it wrote to standard error, which lasts until the next call.
 * Fails the test unless the simulator stopped the child. */
const char *stop_message(void (*offence)(const void *), const void *argument);

#endif
