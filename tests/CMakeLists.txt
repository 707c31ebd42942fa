# Built by the targets at the end alone, so that measuring does not wait for them.
find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()
include(GoogleTest)
include(kernel_tests.cmake)

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cu)
function(add_library_tests name)
  add_executable(${name} EXCLUDE_FROM_ALL ${library_sources})
  target_link_libraries(${name} PRIVATE sumscan_kernels GTest::gtest_main)
endfunction()
add_library_tests(library_tests)
sumscan_discover_kernel_tests(library_tests)

# The same tests from sm_80's PTX, which a later GPU runs by the portable path. Those that vary only sources and
# monoids are left out, and so are those of kernels that have only one path.
list(FILTER library_sources EXCLUDE REGEX "(numbers|sources|part_forms|recurrence|statistics|exact_state|indices|wide)_test")
add_library_tests(portable_tests)
set_target_properties(portable_tests PROPERTIES CUDA_ARCHITECTURES 80-virtual)
sumscan_discover_kernel_tests(portable_tests TEST_PREFIX portable.)

add_executable(two_devices_test EXCLUDE_FROM_ALL two_devices_test.cpp)
target_link_libraries(two_devices_test PRIVATE sumscan_kernels GTest::gtest_main)
target_include_directories(two_devices_test SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
gtest_discover_tests(two_devices_test)

set(wrapped cudaGetDevice cudaFuncGetAttributes cudaStreamIsCapturing cudaStreamIsCapturing_ptsz cudaLaunchKernelExC
            cudaLaunchKernelExC_ptsz)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
foreach(default_stream legacy per-thread)
  set(test overlap_test_${default_stream})
  add_executable(${test} EXCLUDE_FROM_ALL overlap_test.cu)
  set_target_properties(${test} PROPERTIES CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(${test} PRIVATE --default-stream=${default_stream})
  target_link_libraries(${test} PRIVATE sumscan_kernels GTest::gtest_main)
  target_link_options(${test} PRIVATE ${wrapped})
  gtest_discover_tests(${test} TEST_PREFIX ${default_stream}.)
endforeach()
target_compile_definitions(overlap_test_per-thread PRIVATE BUILT_PER_THREAD)

set(oldest_gpus 75-real 89-real)
set(other_flags --use_fast_math)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  set(newest_gpus 100-real 120-real)
  list(APPEND other_flags --generate-code=arch=compute_100,code=sm_100)
endif()
set_source_files_properties(library/other_flags.cu PROPERTIES COMPILE_OPTIONS "${other_flags}")

# The next three are only compiled, and a warning fails them.
function(use_library_strictly target)
  target_link_libraries(${target} PRIVATE sumscan_kernels)
  target_compile_options(${target} PRIVATE -Werror=all-warnings ${ARGN})
endfunction()

add_library(other_gpus OBJECT EXCLUDE_FROM_ALL other_gpus.cu)
use_library_strictly(other_gpus)
set_property(TARGET other_gpus PROPERTY CUDA_ARCHITECTURES ${oldest_gpus} ${newest_gpus})

add_executable(debug_link EXCLUDE_FROM_ALL debug_link.cu)
use_library_strictly(debug_link -G)
set_target_properties(debug_link PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

include(snippets.cmake)
sumscan_write_snippets(${CMAKE_CURRENT_BINARY_DIR}/snippets.cu ${PROJECT_SOURCE_DIR}/docs/library.md
                       ${PROJECT_SOURCE_DIR}/docs/layouts.md)
add_library(snippets OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/snippets.cu)
use_library_strictly(snippets --extended-lambda)
set_target_properties(snippets PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
if(newest_gpus)
  set_target_properties(snippets PROPERTIES CUDA_ARCHITECTURES 120-virtual)
  # A load into the cluster's shared memory would be a call into the driver.
  add_test(NAME Sm120.BulkLoadsStayInTheBlock COMMAND grep -o "cp.async.bulk.shared::[a-z]*" $<TARGET_OBJECTS:snippets>)
  set_tests_properties(Sm120.BulkLoadsStayInTheBlock PROPERTIES PASS_REGULAR_EXPRESSION cta FAIL_REGULAR_EXPRESSION cluster
                       SKIP_REGULAR_EXPRESSION "No such file" ENVIRONMENT LC_ALL=C)
endif()

# The whole program, plus implementations that are wrong on purpose and twins for validating the timer.
file(GLOB broken_sources CONFIGURE_DEPENDS broken/*.cpp broken/*.cu)
add_library(broken OBJECT EXCLUDE_FROM_ALL ${broken_sources})
target_include_directories(broken PRIVATE ../harness)
target_link_libraries(broken PUBLIC sumscan_interface)
add_executable(sumscan_broken EXCLUDE_FROM_ALL)
set_target_properties(sumscan_broken PROPERTIES LINKER_LANGUAGE CXX)
get_property(parts GLOBAL PROPERTY sumscan_parts)
target_link_libraries(sumscan_broken PRIVATE ${parts} broken)  # in this order: a twin copies its original

add_custom_target(host_tests DEPENDS sumscan sumscan_broken two_devices_test overlap_test_legacy overlap_test_per-thread)
add_custom_target(kernel_tests DEPENDS library_tests portable_tests other_gpus debug_link snippets)
add_custom_target(tests)
add_dependencies(tests host_tests kernel_tests)

# What `make test` builds. The kernel tests take long to compile, and nearly all of them need a GPU.
add_custom_target(runnable_tests)
add_dependencies(runnable_tests host_tests)
if(TARGET sumscan_python)
  add_dependencies(runnable_tests sumscan_python)
endif()
sumscan_local_architectures(local_gpus)
if(local_gpus)
  add_dependencies(runnable_tests kernel_tests)
endif()
