/* Compute shaders of ours on Mesa's drivers, which witness that the simulator runs another compiler's code, on Gen7
 * above all. gl.c and vulkan.c each supply these functions, for the bindings that shaders/common.glsl declares. */
#ifndef UTESTS_SIM_WITNESS_H
#define UTESTS_SIM_WITNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { COUNT = 1024, GROUP_SIZE = 128, SIDE = 32 };

enum binding { INPUTS, OUTPUTS, COUNTERS, PICTURE, NUMBERS, SAMPLED_PICTURE, BINDING_COUNT };

/* Starts the driver, which must be an Intel one. The counters start at 0. */
void witness_start(const uint32_t inputs[COUNT]);

bool witness_has_doubles(void);

/* Runs a shader after all earlier ones, and reads the outputs. */
void witness_run(const char *shader, uint32_t outputs[COUNT]);

/* The built form of a shader, with a zero after it. It lasts until the next call. */
const void *read_shader(const char *name, const char *extension, size_t *size);

#endif
