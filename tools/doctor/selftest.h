/* Short tests of what only silicon can prove. */
#ifndef DOCTOR_SELFTEST_H
#define DOCTOR_SELFTEST_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <stdbool.h>

/* Prints a line for each test, and any problem. True if all passed. */
bool self_test(cl_device_id device);

#endif
