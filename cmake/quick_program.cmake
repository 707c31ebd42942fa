# sumscan-quick is the program with only the kernels, operations, types and layouts of the quick suite. It gives
# `make bench` its figures long before the whole program is built. .ci/run holds the two to the same cases.

file(GLOB quick_sources CONFIGURE_DEPENDS
     handwritten/tuned.cu handwritten/tuned/*.cu handwritten/reduce/shared_*.cu handwritten/reduce/interleaved.cu
     handwritten/reduce/grid_stride.cu handwritten/reduce/global_fold.cu handwritten/scan/hillis_steele.cu
     baselines/ceiling_*.cu baselines/cublas_default.cpp baselines/cpu_*.cpp baselines/cub_default.cu
     baselines/cub_segmented.cu baselines/cub_by_key.cu baselines/cub_sorted.cu baselines/thrust_flat.cu)
add_executable(sumscan-quick EXCLUDE_FROM_ALL ${quick_sources})
target_include_directories(sumscan-quick PRIVATE handwritten)
# These are sum, dot and inclusive_scan, of f32, in the flat layout.
target_compile_definitions(sumscan-quick PRIVATE SUMSCAN_WANTED_OPS=0b111U SUMSCAN_WANTED_TYPES=0b100U
                                                 SUMSCAN_WANTED_LAYOUTS=0b1U)
target_link_libraries(sumscan-quick PRIVATE sumscan_main sumscan_harness sumscan_bookkeeping sumscan_provenance
                                            sumscan_kit sumscan_kernels sumscan_cccl CUDA::cublas OpenMP::OpenMP_CXX)
