# Defaults for a plain `cmake -B build`. Anything that the user chose is left alone.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: an internal error is better than a wrong program.
set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Flags of a release build")

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(GLEN_CLANGXX clang++-22)
  if(NOT GLEN_CLANGXX)
    message(FATAL_ERROR "clang++-22 was not found. Install clang-22, or run ./dev build.")
  endif()
  set(CMAKE_CXX_COMPILER ${GLEN_CLANGXX})
  set(CMAKE_C_COMPILER clang-22)
endif()

find_program(GLEN_CCACHE ccache)
if(GLEN_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${GLEN_CCACHE})
endif()
