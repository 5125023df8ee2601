add_executable(glen_compiler_tests
  avx2_copies_test.cpp
  backend_test.cpp
  ir_test.cpp
  lower_test.cpp
  mono_test.cpp
  opt_test.cpp
  ownership_test.cpp
  pipeline.cpp
  regions_test.cpp
  sema_test.cpp
  support_test.cpp
  syntax_test.cpp
)
set_source_files_properties(pipeline.cpp PROPERTIES
  COMPILE_DEFINITIONS GLEN_LIBRARY_DIR="${GLEN_LIBRARY_DIR}")
target_precompile_headers(glen_compiler_tests REUSE_FROM glen_support)
target_link_libraries(glen_compiler_tests PRIVATE glen_driver GTest::gtest_main)
target_link_options(glen_compiler_tests PRIVATE -fuse-ld=lld-22 -no-pie LINKER:--gc-sections)
gtest_discover_tests(glen_compiler_tests TEST_PREFIX unit/compiler/ DISCOVERY_MODE PRE_TEST)
