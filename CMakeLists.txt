cmake_minimum_required(VERSION 3.22)
project(sumscan VERSION 0.1.0 LANGUAGES CXX)

include(cmake/cuda_setup.cmake)
enable_language(CUDA)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
string(APPEND CMAKE_CXX_FLAGS " -Wall -Wextra")

find_package(CUDAToolkit 13.0 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(benchmark 1.7.1 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# nvcc finds Thrust and CUB by itself; the host compiler has to be told.
find_path(SUMSCAN_CCCL_INCLUDE_DIR cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl NO_DEFAULT_PATH REQUIRED)
add_library(sumscan_cccl INTERFACE)
target_include_directories(sumscan_cccl SYSTEM INTERFACE ${SUMSCAN_CCCL_INCLUDE_DIR})

add_subdirectory(harness)
add_subdirectory(handwritten)
add_subdirectory(baselines)

# Implementations register themselves, which a static archive would silently drop: they are object libraries.
add_executable(sumscan)
target_link_libraries(sumscan PRIVATE sumscan_harness sumscan_handwritten sumscan_baselines)

option(SUMSCAN_BUILD_TESTS "Offer the target 'tests'" ON)
if(SUMSCAN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
