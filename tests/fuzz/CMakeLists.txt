# The targets for libFuzzer. A plain build has them too, for CTest to replay fixed inputs.

add_library(glen_fuzz_target OBJECT target.cpp)
target_link_libraries(glen_fuzz_target PRIVATE glen_syntax)
target_precompile_headers(glen_fuzz_target REUSE_FROM glen_support)

add_custom_target(glen_fuzzers)
foreach(name parser check formatter lsp)
  set(target glen_fuzz_${name})
  add_executable(${target} ${name}_fuzzer.cpp)
  target_link_libraries(${target} PRIVATE glen_driver glen_fuzz_target)
  target_precompile_headers(${target} REUSE_FROM glen_support)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer -fuse-ld=lld-22 -no-pie
                      LINKER:--gc-sections)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz
                        OUTPUT_NAME ${name})
  add_dependencies(glen_fuzzers ${target})
  add_test(NAME fuzz/${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/..
           COMMAND ${Python3_EXECUTABLE} -m fuzz.libfuzzer $<TARGET_FILE:${target}>)
endforeach()

set_source_files_properties(check_fuzzer.cpp lsp_fuzzer.cpp PROPERTIES
  COMPILE_DEFINITIONS GLEN_LIBRARY_DIR="${GLEN_LIBRARY_DIR}")
