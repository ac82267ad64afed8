# Every test program is a set of TEST functions linked with this library, which supplies main.
add_library(test-support STATIC support/test.c)
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test-support PUBLIC m)

foreach(folder sim backend api compiler language random runtime parsers tools)
  add_subdirectory(${folder})
endforeach()
