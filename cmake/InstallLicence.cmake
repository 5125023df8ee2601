# The part of Licences.cmake that runs at install time.

# Gives the path of the copyright file of the package that owns `file`, or nothing.
function(glen_find_copyright file result)
  file(REAL_PATH "${file}" file)
  execute_process(COMMAND dpkg-query --search "${file}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  set(copyright "/usr/share/doc/${package}/copyright")
  if(NOT package OR NOT EXISTS "${copyright}")
    set(copyright "")
  endif()
  set(${result} "${copyright}" PARENT_SCOPE)
endfunction()

function(glen_install_text file folder name)
  file(REAL_PATH "${file}" file)
  file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/glen/${folder}"
       RENAME "${name}")
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

# A package must not go out without a licence, but an install for one's own use may.
function(glen_install_licence name file)
  glen_find_copyright("${file}" copyright)
  if(NOT copyright)
    set(problem "No Debian package has a copyright file for ${file}.")
    if(DEFINED ENV{GLEN_IS_PACKAGING})
      message(FATAL_ERROR "${problem}")
    endif()
    message(WARNING "${problem}")
    return()
  endif()
  glen_install_text("${copyright}" licences "${name}.txt")

  # Debian's copyright files refer to the common licences, and do not quote them.
  file(READ "${copyright}" text)
  string(REGEX MATCHALL "common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${text}")
  list(REMOVE_DUPLICATES references)
  foreach(reference IN LISTS references)
    cmake_path(GET reference FILENAME common)
    glen_install_text("/usr/share/${reference}" licences/common-licenses "${common}")
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
