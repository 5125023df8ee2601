# The runtime is never sanitized, and these tests measure memory and handle faults themselves.
set(plain -fno-sanitize=all)

# A program that is linked as the compiler links one: with no start files and no C++ library.
function(glen_add_bare_program name)
  add_executable(${name} bare_program.cpp)
  set(uninstrumented ${plain} -fno-profile-instr-generate -fno-coverage-mapping)
  target_compile_options(${name} PRIVATE ${uninstrumented} -g0 -fno-exceptions)
  target_link_options(${name} PRIVATE ${uninstrumented} -nostdlib -no-pie -fuse-ld=lld)
  target_link_libraries(${name} PRIVATE ${ARGN} -l:libc.so.6 -l:libm.so.6)
endfunction()

glen_add_bare_program(glen_bare_program glen_runtime -Wl,--gc-sections,--strip-all)
glen_add_bare_program(glen_smallest_program glen_runtime -Wl,--gc-sections,--strip-all)
target_compile_definitions(glen_smallest_program PRIVATE GLEN_SKIPS_LEAK_CHECK)
# This one fails to link if any part of the runtime needs another library.
glen_add_bare_program(glen_whole_runtime "$<LINK_LIBRARY:WHOLE_ARCHIVE,glen_runtime>")

add_executable(glen_runtime_tests
  cpu_quota_test.cpp
  generated_code.cpp
  heap_test.cpp
  io_test.cpp
  numbers_test.cpp
  poison_test.cpp
  start_test.cpp
  strings_test.cpp
  traps_test.cpp
)
add_dependencies(glen_runtime_tests glen_bare_program glen_smallest_program)
target_compile_definitions(glen_runtime_tests PRIVATE
  GLEN_BARE_PROGRAM="$<TARGET_FILE:glen_bare_program>"
  GLEN_SMALLEST_PROGRAM="$<TARGET_FILE:glen_smallest_program>"
)
target_compile_options(glen_runtime_tests PRIVATE ${plain} -O1)
target_link_options(glen_runtime_tests PRIVATE ${plain})
target_link_libraries(glen_runtime_tests PRIVATE glen_runtime GTest::gtest_main)
gtest_discover_tests(glen_runtime_tests TEST_PREFIX unit/runtime/ NO_PRETTY_VALUES
                     DISCOVERY_MODE PRE_TEST)

# ThreadSanitizer has to see the runtime's own code, so that is built again.
get_target_property(threaded_sources glen_runtime SOURCES)
list(FILTER threaded_sources EXCLUDE REGEX "/(start|parse_float|format_fixed|formats|hash)\\.cpp$")
list(FILTER threaded_sources EXCLUDE REGEX "interop/[^/]*$")
add_executable(glen_thread_tests
  generated_code.cpp tasks_test.cpp threads_test.cpp ${threaded_sources})
target_include_directories(glen_thread_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(glen_thread_tests PRIVATE ${plain} -fsanitize=thread -O1 -g1)
target_link_options(glen_thread_tests PRIVATE ${plain} -fsanitize=thread)
target_link_libraries(glen_thread_tests PRIVATE dragonbox::dragonbox GTest::gtest_main)
gtest_discover_tests(glen_thread_tests TEST_PREFIX unit/runtime/ DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 120 ENVIRONMENT TSAN_OPTIONS=atexit_sleep_ms=0)
