# Finds every library, and names the Debian package of one that is missing.

function(glen_require found package)
  if(NOT found)
    message(FATAL_ERROR "The package ${package} is missing. Install it, or run ./dev build.")
  endif()
endfunction()

find_library(GLEN_ZLIB_ARCHIVE libz.a)
glen_require("${GLEN_ZLIB_ARCHIVE}" zlib1g-dev)

find_library(GLEN_ZSTD_ARCHIVE libzstd.a)
glen_require("${GLEN_ZSTD_ARCHIVE}" libzstd-dev)

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
glen_require("${LLVM_FOUND}" llvm-22-dev)

find_library(GLEN_POLLY libPolly.a HINTS ${LLVM_LIBRARY_DIR})
glen_require("${GLEN_POLLY}" libpolly-22-dev)

find_library(GLEN_LLD_ELF liblldELF.a HINTS ${LLVM_LIBRARY_DIR})
find_library(GLEN_LLD_COMMON liblldCommon.a HINTS ${LLVM_LIBRARY_DIR})
glen_require("${GLEN_LLD_ELF}" liblld-22-dev)

# Only its headers are used to build. `glen bind` loads the library when it runs.
find_path(GLEN_LIBCLANG_DIR clang-c/Index.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
glen_require("${GLEN_LIBCLANG_DIR}" libclang-22-dev)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost QUIET COMPONENTS program_options)
glen_require("${Boost_FOUND}" libboost-program-options-dev)

# Only its headers are used, since Debian has no archive of it.
find_path(GLEN_TOML_DIR toml++/toml.h)
glen_require("${GLEN_TOML_DIR}" libtomlplusplus-dev)

# LLVM allocates a great deal, on several threads at once.
find_library(GLEN_JEMALLOC libjemalloc.a)
glen_require("${GLEN_JEMALLOC}" libjemalloc-dev)
