# One library for each stage. A stage links, and includes, only those before it.

add_library(glen_options INTERFACE)
target_include_directories(glen_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_include_directories(glen_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(glen_options INTERFACE -Wno-missing-field-initializers
                       "SHELL:-Xclang -fno-pch-timestamp" ${GLEN_INSTRUMENT_FLAGS})
target_link_options(glen_options INTERFACE ${GLEN_INSTRUMENT_FLAGS})

# Makes glen_<stage> from the sources in the stage's folder.
function(glen_stage stage)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${stage}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(glen_${stage} STATIC ${sources})
  target_link_libraries(glen_${stage} PUBLIC glen_options ${ARGN})
  if(stage STREQUAL "support")
    target_precompile_headers(glen_support PRIVATE support/common.h support/id.h)
  elseif(stage STREQUAL "backend")
    target_precompile_headers(glen_backend PRIVATE backend/llvm.h)
  else()
    target_precompile_headers(glen_${stage} REUSE_FROM glen_support)
  endif()
endfunction()

llvm_map_components_to_libnames(GLEN_LLVM_LIBRARIES
  x86codegen x86asmparser x86desc x86info passes object objcopy lto dtlto option debuginfodwarf)

glen_stage(support LLVMSupport)
glen_stage(syntax glen_support)
glen_stage(ir glen_support)
glen_stage(sema glen_syntax glen_ir)
glen_stage(ownership glen_ir)
glen_stage(regions glen_ir)
glen_stage(mono glen_ir)
glen_stage(opt glen_mono)
glen_stage(lower glen_mono)
glen_stage(backend glen_lower ${GLEN_LLVM_LIBRARIES})
glen_stage(link glen_lower ${GLEN_LLD_ELF} ${GLEN_LLD_COMMON} ${GLEN_LLVM_LIBRARIES})

# lld initializes every target that LLVM was built with, for the sake of LTO. Those other than x86
# would only make the compiler large and slow to start, so their initializers do nothing.
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  if(NOT target STREQUAL "X86")
    foreach(part Target TargetInfo TargetMC AsmPrinter AsmParser)
      target_link_options(glen_link INTERFACE
                          LINKER:--defsym=LLVMInitialize${target}${part}=glen_skip_target)
    endforeach()
  endif()
endforeach()

glen_stage(tools glen_sema glen_ownership glen_regions glen_opt glen_backend glen_link
  LLVMSupportLSP)
target_include_directories(glen_tools SYSTEM PRIVATE ${GLEN_TOML_DIR})
glen_embed_error_pages(${CMAKE_CURRENT_BINARY_DIR}/generated/error_pages.inc)
set_source_files_properties(tools/explain/catalog.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

glen_stage(driver glen_tools glen_link Boost::program_options)
set_source_files_properties(driver/options.cpp PROPERTIES
  COMPILE_DEFINITIONS GLEN_VERSION="${PROJECT_VERSION}")

# LLVM is linked statically and the executable is not position-independent, so it starts quickly.
# For the same reason, LLVM's static initializers are kept together.
add_executable(glen driver/main.cpp)
# The two archives come before the shared copies that LLVM asks for, so only glibc is needed to run.
target_link_libraries(glen PRIVATE ${GLEN_ZLIB_ARCHIVE} ${GLEN_ZSTD_ARCHIVE} glen_driver)
# A sanitizer brings an allocator of its own.
if(NOT GLEN_INSTRUMENT STREQUAL "sanitize")
  target_link_libraries(glen PRIVATE ${GLEN_JEMALLOC})
endif()
target_link_options(glen PRIVATE -fuse-ld=lld-22 -no-pie -static-libstdc++ -static-libgcc
                    LINKER:--gc-sections,--as-needed,-z,keep-text-section-prefix)
# The cache of compiled code tells one compiler from another by this.
target_link_options(glen PRIVATE LINKER:--build-id)
set_target_properties(glen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(glen glen_runtime glen_library_runtime glen_debug_runtime)
