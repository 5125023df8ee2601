# Registers the tests that Python drives. CTest reads this with GLEN, PYTHON and TESTS set.

# Adds a test that runs `python3 -m ARGN` in the tests' folder.
function(add_python_test name)
  add_test("${name}" "${PYTHON}" -m ${ARGN})
  set_tests_properties("${name}" PROPERTIES WORKING_DIRECTORY "${TESTS}"
                       ENVIRONMENT "GLEN=${GLEN};GLEN_CACHE=off")
endfunction()

execute_process(COMMAND "${PYTHON}" -m harness list
                WORKING_DIRECTORY "${TESTS}"
                OUTPUT_VARIABLE listing OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" cases "${listing}")
foreach(case IN LISTS cases)
  add_python_test("${case}" harness --glen "${GLEN}" check "${case}")
endforeach()

file(GLOB modules RELATIVE "${TESTS}" "${TESTS}/*/test_*.py")
foreach(module IN LISTS modules)
  add_python_test("${module}" unittest "${module}")
endforeach()

file(GLOB_RECURSE pages RELATIVE "${TESTS}/.." "${TESTS}/../docs/*.md")
foreach(page IN LISTS pages ITEMS README.md)
  add_python_test("manual/${page}" manual --glen "${GLEN}" "../${page}")
endforeach()

add_python_test(frozen/random_programs frozen --glen "${GLEN}")
add_python_test(loops/random_programs loops --glen "${GLEN}")
add_python_test(fuzz/programs fuzz.programs --glen "${GLEN}")
add_python_test(fuzz/hostile fuzz.hostile --glen "${GLEN}")
add_python_test(fuzz/holes fuzz.holes --glen "${GLEN}")
add_python_test(fuzz/mutants fuzz.mutants --glen "${GLEN}")
