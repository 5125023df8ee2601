# Builds of the compiler that watch themselves. `./dev` keeps each in a folder of its own.

set(GLEN_INSTRUMENT "" CACHE STRING "sanitize (for the fuzzers too), coverage, or nothing")

if(GLEN_INSTRUMENT STREQUAL "sanitize")
  set(GLEN_INSTRUMENT_FLAGS -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
      -fno-omit-frame-pointer -gline-tables-only -D_GLIBCXX_ASSERTIONS
      # To trace comparisons takes two fifths of the time, and the dictionary has the keywords.
      -fno-sanitize-coverage=trace-cmp,stack-depth)
elseif(GLEN_INSTRUMENT STREQUAL "coverage")
  # Counters live in a mapped file, since the compiler leaves by `_Exit` or `exec`.
  set(GLEN_INSTRUMENT_FLAGS -fprofile-instr-generate -fcoverage-mapping -fprofile-continuous)
elseif(GLEN_INSTRUMENT)
  message(FATAL_ERROR "GLEN_INSTRUMENT must be sanitize, coverage or empty.")
endif()
