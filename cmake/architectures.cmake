# Which GPU architectures the machine has, and which the user asked for.

# Empty without a GPU, where CMake's own "native" is an error.
function(sumscan_local_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE reported RESULT_VARIABLE failed ERROR_QUIET)
  set(architectures "")
  if(NOT failed AND reported MATCHES "^[0-9]+\\.[0-9]")
    string(REPLACE "." "" reported "${reported}")
    string(REGEX MATCHALL "[0-9]+" architectures "${reported}")
    list(REMOVE_DUPLICATES architectures)
  endif()
  set(${result} "${architectures}" PARENT_SCOPE)
endfunction()

# Where nobody chose, enabling CUDA caches nvcc's default, sm_75. Only its help text tells that from -D...=75.
function(sumscan_architectures_were_chosen result architectures)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  if("${architectures}" STREQUAL "" OR
     ("${architectures}" STREQUAL "75" AND "${help}" STREQUAL "CUDA architectures"))
    string(COMPARE NOTEQUAL "$ENV{CUDAARCHS}" "" chosen)
  else()
    set(chosen TRUE)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
