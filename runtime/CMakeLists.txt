# The library that every Glen program is linked with. It may use the C library, but only the
# headers of the C++ one.

find_package(dragonbox CONFIG QUIET GLOBAL)
glen_require("${dragonbox_FOUND}" libdragonbox-dev)

find_package(FastFloat CONFIG QUIET)
glen_require("${FastFloat_FOUND}" libfast-float-dev)

find_path(GLEN_XXHASH_DIR xxhash.h)
glen_require("${GLEN_XXHASH_DIR}" libxxhash-dev)

set(sources
  heap/blocks.cpp
  heap/extent_pool.cpp
  heap/heap.cpp
  heap/large_cells.cpp
  heap/pages.cpp
  heap/poison.cpp
  heap/raw_memory.cpp
  heap/shared_heap.cpp
  io/descriptors.cpp
  io/files.cpp
  io/input.cpp
  io/output.cpp
  io/paths.cpp
  io/read_to_end.cpp
  process/clock.cpp
  process/environment.cpp
  process/exit.cpp
  process/start.cpp
  process/traps.cpp
  text/format_fixed.cpp
  text/format_float.cpp
  text/format_integer.cpp
  text/hash.cpp
  text/interpolation.cpp
  text/parse_float.cpp
  text/strings.cpp
  threads/pending_counts.cpp
  threads/stack_guard.cpp
  threads/stack_segments.cpp
  threads/thread_count.cpp
  threads/thread_pool.cpp
  threads/thread_state.cpp
)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

add_library(glen_runtime STATIC ${sources})
set_target_properties(glen_runtime PROPERTIES
  OUTPUT_NAME glenrt
  ARCHIVE_OUTPUT_DIRECTORY ${GLEN_LIBRARY_DIR}
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
)
target_include_directories(glen_runtime PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(glen_runtime SYSTEM PRIVATE ${GLEN_XXHASH_DIR})
target_link_libraries(glen_runtime PRIVATE dragonbox::dragonbox FastFloat::fast_float)

# The same in every kind of build, since programs are linked with no sanitizer or profiler.
target_compile_definitions(glen_runtime PRIVATE NDEBUG)
target_compile_options(glen_runtime PRIVATE
  -O2 -g0 -ffunction-sections -fdata-sections -fno-exceptions -fno-rtti -fno-plt
  -ftls-model=initial-exec -fno-stack-protector -fno-sanitize=all -fno-lto
  -fno-profile-instr-generate -fno-coverage-mapping -U_GLIBCXX_ASSERTIONS
)
