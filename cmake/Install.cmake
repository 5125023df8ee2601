# What `cmake --install` copies, and how CPack packs it. The layout is fixed, since the compiler
# finds lib/glen from its own place; that is also why the tree can be moved.

install(TARGETS glen DESTINATION bin)
install(TARGETS glen_runtime glen_library_runtime glen_debug_runtime DESTINATION lib/glen)
install(FILES ${GLEN_UNWINDERS} DESTINATION lib/glen)
install(DIRECTORY stdlib DESTINATION lib/glen)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/glen)
install(DIRECTORY docs editors examples DESTINATION share/doc/glen)
include(cmake/Licences.cmake)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME glen)
set(CPACK_PACKAGE_FILE_NAME glen-${PROJECT_VERSION}-x86_64-linux)
set(CPACK_PACKAGE_CONTACT "Glen maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler for a small memory-safe language")
set(CPACK_PACKAGE_DESCRIPTION
    "Glen compiles to native x86-64 programs that are memory-safe without a garbage
collector. This package holds the compiler and its tools, the standard library
and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Packaging.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
# The dependencies are read from the binary. A C compiler is needed only to link `.c` files in,
# and git only to fetch dependencies.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc | c-compiler, gdb, libclang-22-dev")

include(CPack)
