if(NOT TARGET tests)
  return()
endif()
find_package(GTest REQUIRED)
include(GoogleTest)

# Who owns the package's workspaces, against a pretended CUDA in place of the runtime. It needs no Python.
set(bindings ${PROJECT_SOURCE_DIR}/python/bindings)
add_executable(ownership_tests EXCLUDE_FROM_ALL ownership_test.cpp pretended_cuda.cpp ${bindings}/capture.cpp
               ${bindings}/claim.cpp ${bindings}/workspaces.cpp)
target_include_directories(ownership_tests PRIVATE ${bindings})
target_include_directories(ownership_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(ownership_tests PRIVATE -O0)  # it takes longer to compile than to run
target_link_libraries(ownership_tests PRIVATE sumscan_kernels GTest::gtest_main)
gtest_discover_tests(ownership_tests)
add_dependencies(host_tests ownership_tests)

# The package's kernels on the emulator, which scripts/test-with-torch calls on CPU tensors.
if(TARGET sumscan_emulator)
  file(GLOB kernel_sources CONFIGURE_DEPENDS ${bindings}/*.cu)
  add_library(emulated_library MODULE EXCLUDE_FROM_ALL emulated_library.cpp ${bindings}/job.cpp)
  sumscan_emulate(emulated_library ARCHITECTURE 900 SOURCES ${kernel_sources}
                  FLAGS -I${PROJECT_SOURCE_DIR}/handwritten/emulated -I${PROJECT_SOURCE_DIR}/handwritten/include)
  target_include_directories(emulated_library PRIVATE ${bindings} ${PROJECT_SOURCE_DIR}/handwritten/include)
  # PyTorch brings CUDA's own runtime into the process.
  target_link_options(emulated_library PRIVATE LINKER:-Bsymbolic)
endif()
