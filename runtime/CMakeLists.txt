# The library that every Glen program is linked with. It may use the C library, but only the
# headers of the C++ one.

find_package(dragonbox CONFIG QUIET GLOBAL)
glen_require("${dragonbox_FOUND}" libdragonbox-dev)

find_package(FastFloat CONFIG QUIET)
glen_require("${FastFloat_FOUND}" libfast-float-dev)

find_path(GLEN_XXHASH_DIR xxhash.h)
glen_require("${GLEN_XXHASH_DIR}" libxxhash-dev)

# Programs are linked with one archive, so utf8proc's object goes into it. Only those that use
# `stdlib.unicode` get its tables, and a shared library does not export its symbols.
find_path(GLEN_UTF8PROC_DIR utf8proc.h)
find_library(GLEN_UTF8PROC libutf8proc.a)
glen_require("${GLEN_UTF8PROC}" libutf8proc-dev)
set(utf8proc_object ${CMAKE_CURRENT_BINARY_DIR}/utf8proc.o)
add_custom_command(OUTPUT ${utf8proc_object} DEPENDS ${GLEN_UTF8PROC}
  COMMAND ${CMAKE_AR} p ${GLEN_UTF8PROC} > ${utf8proc_object}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy --wildcard
          "--set-symbol-visibility=utf8proc_*=hidden" ${utf8proc_object}
  VERBATIM
)

set(sources
  calendar/local_zone.cpp
  child/child.cpp
  heap/blocks.cpp
  heap/chunks.cpp
  heap/drop_sites.cpp
  heap/extent_pool.cpp
  heap/heap.cpp
  heap/large_cells.cpp
  heap/leaks.cpp
  heap/pages.cpp
  heap/poison.cpp
  heap/raw_memory.cpp
  heap/relocation.cpp
  heap/shared_heap.cpp
  heap/trimming.cpp
  interop/c_output.cpp
  interop/entry.cpp
  interop/fork.cpp
  interop/library_load.cpp
  interop/saved_errno.cpp
  io/descriptors.cpp
  io/file_status.cpp
  io/files.cpp
  io/input.cpp
  io/nonblocking.cpp
  io/output.cpp
  io/paths.cpp
  io/read_to_end.cpp
  net/addresses.cpp
  net/sockets.cpp
  process/clock.cpp
  process/counters.cpp
  process/environment.cpp
  process/exit.cpp
  process/processor.cpp
  process/traps.cpp
  tasks/boxes.cpp
  tasks/channel.cpp
  tasks/handles.cpp
  tasks/sending.cpp
  text/format_fixed.cpp
  text/format_float.cpp
  text/formats.cpp
  text/format_integer.cpp
  text/hash.cpp
  text/interpolation.cpp
  text/parse_float.cpp
  text/strings.cpp
  threads/cpu_quota.cpp
  threads/lock.cpp
  threads/pending_counts.cpp
  threads/stack_guard.cpp
  threads/stack_segments.cpp
  threads/thread_count.cpp
  threads/thread_pool.cpp
  threads/thread_start.cpp
  threads/thread_state.cpp
  unicode/characters.cpp
)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

# Makes lib/glen/lib<name>.a. Its options are the same in every kind of build, since programs are
# linked with no sanitizer or profiler.
function(glen_runtime_library target name)
  add_library(${target} STATIC ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name}
    ARCHIVE_OUTPUT_DIRECTORY ${GLEN_LIBRARY_DIR}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
  )
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE NDEBUG)
  target_compile_options(${target} PRIVATE
    -O2 -g0 -ffunction-sections -fdata-sections -fno-exceptions -fno-rtti -fno-plt
    -fno-stack-protector -fno-sanitize=all -fno-lto
    -fno-profile-instr-generate -fno-coverage-mapping -U_GLIBCXX_ASSERTIONS
  )
endfunction()

# An executable's thread-local storage is at a fixed offset. `dlopen` has room for few libraries
# like that, so a library finds its own through TLS descriptors.
glen_runtime_library(glen_runtime glenrt ${sources} ${utf8proc_object} interop/program_output.cpp process/start.cpp)
target_compile_options(glen_runtime PRIVATE -ftls-model=initial-exec)
glen_runtime_library(glen_library_runtime glenrt_library ${sources} ${utf8proc_object})
target_compile_options(glen_library_runtime PRIVATE -mtls-dialect=gnu2)
# The linter need not read the same sources twice.
set_target_properties(glen_library_runtime PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foreach(target glen_runtime glen_library_runtime)
  target_include_directories(${target} SYSTEM PRIVATE ${GLEN_XXHASH_DIR} ${GLEN_UTF8PROC_DIR})
  target_link_libraries(${target} PRIVATE dragonbox::dragonbox FastFloat::fast_float)
endforeach()

# Programs that are built with -g read their own call stacks, with GCC's libraries for that.
find_library(GLEN_BACKTRACE libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
glen_require("${GLEN_BACKTRACE}" g++)
cmake_path(GET GLEN_BACKTRACE PARENT_PATH gcc_folder)
set(GLEN_UNWINDERS ${GLEN_BACKTRACE} ${gcc_folder}/libgcc_eh.a)
set(GLEN_UNWINDERS ${GLEN_UNWINDERS} PARENT_SCOPE)
file(COPY ${GLEN_UNWINDERS} DESTINATION ${GLEN_LIBRARY_DIR})

set(printers ${CMAKE_CURRENT_SOURCE_DIR}/debug/gdb_printers.py)
glen_runtime_library(glen_debug_runtime glendebug debug/call_stack.cpp)
set_source_files_properties(debug/call_stack.cpp PROPERTIES OBJECT_DEPENDS ${printers})
target_compile_definitions(glen_debug_runtime PRIVATE
  GLEN_BACKTRACE_HEADER="${gcc_folder}/include/backtrace.h" GLEN_GDB_PRINTERS="${printers}")
