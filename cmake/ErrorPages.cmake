# Writes the pages of docs/errors/ as C++ initializers, {"CLASS", "TEXT"}, for `glen explain`.
# CMake runs again when a page changes.
function(glen_embed_error_pages output)
  file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/errors/*.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
  set(initializers "")
  foreach(page IN LISTS pages)
    cmake_path(GET page STEM class)
    file(READ ${page} text)
    string(APPEND initializers "{\"${class}\", R\"page(${text})page\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@initializers@" @ONLY)
endfunction()
