# sumscan::harness: main and every implementation, as one target to link.

add_library(sumscan_everything INTERFACE)
add_library(sumscan::harness ALIAS sumscan_everything)
target_link_libraries(sumscan_everything INTERFACE sumscan_interface sumscan_kernels $<BUILD_INTERFACE:sumscan_cccl>)
# With no build type, the user's code would be timed unoptimised against optimised baselines.
target_compile_options(sumscan_everything INTERFACE "$<$<CONFIG:>:-O3;-DNDEBUG>")

# Adds sources to sumscan::harness. They stay object files: an archive would silently drop the implementations,
# which register themselves, and would force C++ as the link language on a project that has enabled only CUDA.
function(sumscan_add_part name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC sumscan_interface)
  target_link_libraries(sumscan_everything INTERFACE ${name} $<TARGET_OBJECTS:$<TARGET_NAME:${name}>>)
  set_property(GLOBAL APPEND PROPERTY sumscan_parts ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
