# sumscan_unite(RESULT NAME BATCH_SIZE a.cu ...)
#
# Gives files that each include a batch of the sources, so that their headers and shared templates are compiled once.
# CMake's own UNITY_BUILD does that for CUDA only from version 3.31.
function(sumscan_unite result name batch_size)
  set(batches "")
  list(LENGTH ARGN count)
  math(EXPR last "${count} - 1")
  foreach(first RANGE 0 ${last} ${batch_size})
    list(SUBLIST ARGN ${first} ${batch_size} sources)
    list(TRANSFORM sources REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n")
    list(JOIN sources "" includes)
    set(batch ${CMAKE_CURRENT_BINARY_DIR}/${name}_${first}.cu)
    file(CONFIGURE OUTPUT ${batch} CONTENT "@includes@" @ONLY)
    list(APPEND batches ${batch})
  endforeach()
  set(${result} ${batches} PARENT_SCOPE)
endfunction()
