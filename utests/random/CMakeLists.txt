add_executable(random-kernels main.c reduce.c)
target_link_libraries(random-kernels PRIVATE random-programs)

# Each generation and an Atom part, with each switch, and each pair with seeds of its own.
set(seed 0)
foreach(part ivb hsw bdw skl bxt icl)
  foreach(switch validate spill simd8 simd16 noopt narrow novariants calls,nogoto,simd32)
    string(REGEX REPLACE ",.*" "" label ${switch})
    add_driver_test(random-${part}-${label} ${part} $<TARGET_FILE:random-kernels> ${seed} 12)
    set_property(TEST random-${part}-${label} APPEND PROPERTY ENVIRONMENT CRULLER_DEBUG=validate,${switch})
    math(EXPR seed "${seed} + 12")
  endforeach()
endforeach()

# Arrays in registers and an operation on 64 bits, which together must fit at width 32.
add_driver_test(random-skl-arrays skl $<TARGET_FILE:random-kernels> 802159 1)
set_property(TEST random-skl-arrays APPEND PROPERTY ENVIRONMENT CRULLER_DEBUG=validate,simd32)
