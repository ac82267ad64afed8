file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(sim-test-support STATIC ${support_sources})
target_link_libraries(sim-test-support PUBLIC test-support)

# Tests of the execution units and the shared functions call them directly.
file(GLOB eu_sources CONFIGURE_DEPENDS eu/*.c)
if(eu_sources)
  add_executable(sim-eu-tests ${eu_sources})
  target_link_libraries(sim-eu-tests PRIVATE gensim-gpu sim-test-support)
  add_test(NAME sim-eu COMMAND sim-eu-tests)
endif()
