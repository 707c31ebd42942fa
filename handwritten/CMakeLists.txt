file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu)
sumscan_add_part(sumscan_handwritten ${sources})
target_include_directories(sumscan_handwritten PRIVATE .)
target_link_libraries(sumscan_handwritten PRIVATE sumscan_kernels)
