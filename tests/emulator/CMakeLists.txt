# The emulator's own tests, and the library's tests on it.
if(NOT TARGET tests)
  return()
endif()
find_package(GTest REQUIRED)
include(GoogleTest)
if(NOT TARGET sumscan_emulator)
  add_test(NAME Emulator COMMAND ${CMAKE_COMMAND} -E echo "Not compiled. It needs Boost.Context and g++.")
  set_tests_properties(Emulator PROPERTIES SKIP_REGULAR_EXPRESSION "Not compiled")
  return()
endif()

get_target_property(gtest_headers GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
list(REMOVE_ITEM gtest_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM gtest_headers PREPEND -isystem)

# The other arguments are those of sumscan_emulate. `filter` chooses among the tests, as --gtest_filter does.
function(add_emulated_tests name filter)
  add_executable(${name} EXCLUDE_FROM_ALL)
  sumscan_emulate(${name} ${ARGN} FLAGS ${gtest_headers})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  if(SUMSCAN_COVERAGE)
    target_compile_options(${name} PRIVATE --coverage -fprofile-update=single)
    target_link_options(${name} PRIVATE --coverage)
  endif()
  gtest_discover_tests(${name} TEST_PREFIX ${name}. TEST_FILTER ${filter} PROPERTIES LABELS emulated)
  add_dependencies(host_tests ${name})
endfunction()

add_emulated_tests(emulator * ARCHITECTURE 900 SOURCES constructs_test.cu faults_test.cu)

add_test(NAME emulator.Translator.NamesCub
         COMMAND sh -c [["$0" -E -x c++ -std=c++20 "-I$2" "-I$2/cccl" -include cub/version.cuh /dev/null | "$1" /dev/stdin /dev/null]]
                 ${CMAKE_CXX_COMPILER} $<TARGET_FILE:sumscan-translate> ${CUDAToolkit_TARGET_DIR}/include)
set_tests_properties(emulator.Translator.NamesCub PROPERTIES PASS_REGULAR_EXPRESSION "cannot run CUB" LABELS emulated)

# The twin of ptx.cuh comes first. Thrust lends the tests only its iterators.
set(library_flags -I${PROJECT_SOURCE_DIR}/handwritten/emulated -I${PROJECT_SOURCE_DIR}/handwritten/include
                  -I${PROJECT_SOURCE_DIR}/harness/include -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# These would take the CPU too long.
set(too_long Large/* *RandomS* *Beyond* *TenThousand* *Millions* *EveryBoundary *LongInputs* *AcrossLaunches
             *EmptyOldWords* *EveryAlignment *NotDependOnAlignment WorkspaceSize.*)
list(JOIN too_long : too_long)

function(add_emulated_library_tests name architecture chosen)
  list(TRANSFORM ARGN REPLACE ".+" ../library/\\0_test.cu OUTPUT_VARIABLE sources)
  sumscan_unite(sources ${name}_tests 5 ${sources})
  add_emulated_tests(${name} ${chosen}-${too_long} ARCHITECTURE ${architecture} SOURCES ${sources} FLAGS ${library_flags})
endfunction()
# Neighbours in this list are compiled as one, so those that share kernels stand together.
add_emulated_library_tests(emulated 900 *
                           parts part_floats part_forms recurrence statistics scans sums sources operators numbers
                           exact exact_state indices wide)
# The paths differ only in how they load, store and reduce a warp, which these reach.
add_emulated_library_tests(emulated_portable 750 Small/*:*Bits*:Reverse/* parts part_floats scans)
