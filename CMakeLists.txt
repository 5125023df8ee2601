cmake_minimum_required(VERSION 3.25)

include(cmake/Toolchain.cmake)
project(Glen VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(GLEN_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-designated-field-initializers
                    $<$<BOOL:${GLEN_WERROR}>:-Werror>)

include(cmake/Dependencies.cmake)
include(cmake/ErrorPages.cmake)
include(cmake/Instrumentation.cmake)

# The compiler looks for its library and runtime in ../lib/glen, relative to itself.
set(GLEN_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/glen)
file(MAKE_DIRECTORY ${GLEN_LIBRARY_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stdlib ${GLEN_LIBRARY_DIR}/stdlib SYMBOLIC)

include(CTest)
add_subdirectory(runtime)
add_subdirectory(compiler)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
