# Built by the target 'tests' alone, so that measuring does not wait for them.
find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()
include(GoogleTest)

file(GLOB library_sources CONFIGURE_DEPENDS library/*.cu)
function(add_library_tests name)
  add_executable(${name} EXCLUDE_FROM_ALL ${library_sources})
  target_link_libraries(${name} PRIVATE sumscan_kernels GTest::gtest_main)
endfunction()
add_library_tests(library_tests)
gtest_discover_tests(library_tests)

# The same tests from sm_80's PTX, which a later GPU runs by the portable path.
add_library_tests(portable_tests)
set_target_properties(portable_tests PROPERTIES CUDA_ARCHITECTURES 80-virtual)
gtest_discover_tests(portable_tests TEST_PREFIX portable.)

# Compiled only: the oldest and the newest GPUs that the library claims.
add_library(other_gpus OBJECT EXCLUDE_FROM_ALL other_gpus.cu)
target_link_libraries(other_gpus PRIVATE sumscan_kernels)
set_target_properties(other_gpus PROPERTIES CUDA_ARCHITECTURES "75-real;89-real;100-real;120-real")

# The whole program, plus implementations that are wrong on purpose and twins for validating the timer.
file(GLOB broken_sources CONFIGURE_DEPENDS broken/*.cpp broken/*.cu)
add_library(broken OBJECT EXCLUDE_FROM_ALL ${broken_sources})
target_include_directories(broken PRIVATE ../harness)
target_link_libraries(broken PUBLIC sumscan_interface)
add_executable(sumscan_broken EXCLUDE_FROM_ALL)
set_target_properties(sumscan_broken PROPERTIES LINKER_LANGUAGE CXX)
get_property(parts GLOBAL PROPERTY sumscan_parts)
target_link_libraries(sumscan_broken PRIVATE ${parts} broken)  # in this order: a twin copies its original

add_custom_target(tests DEPENDS sumscan sumscan_broken library_tests portable_tests other_gpus)
