# What the runtime and the compiler share. The simulator must never link it.
file(GLOB sources CONFIGURE_DEPENDS cruller/*.c)
add_library(cruller-common STATIC ${sources})
target_include_directories(cruller-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
