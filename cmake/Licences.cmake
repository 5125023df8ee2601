# Installs the licences of the code that is built into the compiler and the runtime. They are read
# at install time from the Debian packages that the code came from, so they match its versions.

# Ships, as licences/NAME.txt, the copyright file of the package that owns `file`.
function(glen_ship_licence name file)
  install(CODE "glen_install_licence([[${name}]] [[${file}]])")
endfunction()

install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallLicence.cmake)
glen_ship_licence(boost ${Boost_PROGRAM_OPTIONS_LIBRARY_RELEASE})
glen_ship_licence(dragonbox ${dragonbox_DIR})
glen_ship_licence(fast_float ${FastFloat_DIR})
# libstdc++, libgcc and libbacktrace.
glen_ship_licence(gcc ${GLEN_BACKTRACE})
glen_ship_licence(jemalloc ${GLEN_JEMALLOC})
glen_ship_licence(lld ${GLEN_LLD_ELF})
glen_ship_licence(llvm ${LLVM_LIBRARY_DIR}/libLLVMSupport.a)
glen_ship_licence(polly ${GLEN_POLLY})
glen_ship_licence(tomlplusplus ${GLEN_TOML_DIR}/toml++/toml.h)
glen_ship_licence(utf8proc ${GLEN_UTF8PROC})
glen_ship_licence(xxhash ${GLEN_XXHASH_DIR}/xxhash.h)
glen_ship_licence(zlib ${GLEN_ZLIB_ARCHIVE})
glen_ship_licence(zstd ${GLEN_ZSTD_ARCHIVE})
