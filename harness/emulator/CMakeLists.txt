# The emulator, and sumscan_emulate(), which compiles CUDA files for it.

file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp runtime/*.cpp)
add_library(sumscan_emulator OBJECT ${engine_sources})
target_include_directories(sumscan_emulator SYSTEM PUBLIC include ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(sumscan_emulator PUBLIC Boost::headers ${SUMSCAN_BOOST_CONTEXT} fmt::fmt ${CMAKE_DL_LIBS})
set_target_properties(sumscan_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(sumscan_emulator PRIVATE -fno-semantic-interposition)

# The same, for kernels that are compiled and loaded at run time.
add_library(sumscan_engine SHARED)
set_target_properties(sumscan_engine PROPERTIES OUTPUT_NAME sumscan_emulator LINKER_LANGUAGE CXX)
target_link_libraries(sumscan_engine PRIVATE sumscan_emulator)
target_link_options(sumscan_engine PRIVATE LINKER:-Bsymbolic "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/engine.map")

file(GLOB translator_sources CONFIGURE_DEPENDS translator/*.cpp)
add_executable(sumscan-translate ${translator_sources})
target_link_libraries(sumscan-translate PRIVATE fmt::fmt)

# The engine is entered at each access of a kernel, so its files gain from being optimised as one.
set_target_properties(sumscan_emulator sumscan-translate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# sumscan_emulate(TARGET ARCHITECTURE 900 SOURCES a.cu ... [FLAGS -I... -D...])
#
# Adds the files to the target, as they are for that __CUDA_ARCH__. The target then needs no CUDA runtime.
function(sumscan_emulate target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" ARCHITECTURE "SOURCES;FLAGS")
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/flags.cmake)
  set(headers ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include ${sumscan_cuda_headers})
  list(TRANSFORM headers PREPEND -isystem)

  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name})
    add_custom_command(OUTPUT ${stem}.cpp
      COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O1 -E -DSUMSCAN_EMULATED_ARCH=${given_ARCHITECTURE} ${given_FLAGS}
              ${headers} -include emulator/prelude.hpp -MD -MF ${stem}.d -MT ${stem}.cpp -x c++ ${source} -o ${stem}.ii
      COMMAND sumscan-translate ${stem}.ii ${stem}.cpp
      DEPENDS ${source} sumscan-translate
      DEPFILE ${stem}.d
      COMMENT "Translating ${name} for the emulator"
      VERBATIM)
    target_sources(${target} PRIVATE ${stem}.cpp)
    set_source_files_properties(${stem}.cpp PROPERTIES COMPILE_OPTIONS "${sumscan_emulator_flags}")
  endforeach()
  target_link_libraries(${target} PRIVATE sumscan_emulator)
endfunction()
