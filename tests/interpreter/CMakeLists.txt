# The reference interpreter. It runs no optimizer, code generator or runtime, since it judges them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glen_interpret ${sources})
target_precompile_headers(glen_interpret REUSE_FROM glen_support)
target_link_libraries(glen_interpret PRIVATE glen_tools Boost::program_options)
# Linked as the compiler is, so that it starts quickly.
target_link_options(glen_interpret PRIVATE -fuse-ld=lld-22 -no-pie -static-libstdc++ -static-libgcc
                    LINKER:--gc-sections,--as-needed)
set_target_properties(glen_interpret PROPERTIES
  OUTPUT_NAME glen-interpret RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
