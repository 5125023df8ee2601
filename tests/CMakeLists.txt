find_package(GTest QUIET)
glen_require("${GTest_FOUND}" libgtest-dev)
include(GoogleTest)

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
glen_require("${Python3_FOUND}" python3)

add_subdirectory(unit/runtime)
add_subdirectory(unit/compiler)
add_subdirectory(interpreter)
add_subdirectory(fuzz)

# CTest finds the other tests each time it starts, so a new one needs no new configuration.
set(discovery ${CMAKE_CURRENT_BINARY_DIR}/Discover.cmake)
file(GENERATE OUTPUT ${discovery} CONTENT "
set(GLEN [[$<TARGET_FILE:glen>]])
set(PYTHON [[${Python3_EXECUTABLE}]])
set(TESTS [[${CMAKE_CURRENT_SOURCE_DIR}]])
include([[${CMAKE_CURRENT_SOURCE_DIR}/Discover.cmake]])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${discovery})
