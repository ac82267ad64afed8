# Copies the scalar functions that we take from libclc's most neutral build, and retargets them to SPIR.
# Run as a script, with EXTRACT (llvm-extract), INPUT and OUTPUT.
set(float_functions lgamma lgamma_r)
set(double_functions
    acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cosh cospi erf erfc expm1
    hypot lgamma lgamma_r log1p pow pown powr rootn sincos sinh sinpi tan tanh tanpi)
list(JOIN float_functions "|" float_names)
list(JOIN double_functions "|" double_names)

execute_process(COMMAND ${EXTRACT} ${INPUT} -S -o - --recursive "--rglob=."
                        "--rfunc=^_Z[0-9]+((${float_names})f|(${double_names})d)(d|i|Pd|Pi)?$"
                OUTPUT_VARIABLE module COMMAND_ERROR_IS_FATAL ANY)

# The library wraps these: most lose the sign of a zero, and sincos serves only for large angles.
string(REGEX REPLACE "@_Z[0-9](atan|atanpi|cospi|erf|expm1|sincos|sinpi|tan|tanpi)d(Pd)?\\(" "@__libclc_\\1(" module
                     "${module}")

# Constant memory is space 4 on NVPTX and 2 on SPIR.
string(REPLACE "addrspace(4)" "addrspace(2)" module "${module}")
string(REGEX REPLACE "\n(target |!llvm\\.)[^\n]*" "" module "${module}")
file(WRITE ${OUTPUT} "${module}")
