/* The folder that stands in for /dev/dri and the GPUs' part of /sys. */
#ifndef SIM_LAUNCHER_TREE_H
#define SIM_LAUNCHER_TREE_H

/* Lays the folder out for the options' nodes and returns its path. */
const char *tree_create(void);
void tree_remove(void);

#endif
