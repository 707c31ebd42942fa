# The package's two extension modules. The target sumscan_python builds them, and the component 'python' installs the
# whole package, into a wheel or a site-packages folder.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_harness NB_SUPPRESS_WARNINGS bindings/harness_module.cpp bindings/python_kernel.cpp)
target_link_libraries(_harness PRIVATE sumscan_library)
set_target_properties(_harness PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)  # the loader seldom knows of cuBLAS
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Apart from the harness, so that a user of the arrays does not load that. These sources see nothing of Python.
file(GLOB kernel_sources CONFIGURE_DEPENDS bindings/*.cu)
add_library(sumscan_python_kernels OBJECT ${kernel_sources})
target_link_libraries(sumscan_python_kernels PRIVATE sumscan_kernels)
set_target_properties(sumscan_python_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
nanobind_add_module(_library NB_SUPPRESS_WARNINGS NOMINSIZE bindings/library_module.cpp bindings/capture.cpp
                    bindings/claim.cpp bindings/context.cpp bindings/job.cpp bindings/workspaces.cpp)
target_link_libraries(_library PRIVATE sumscan_python_kernels sumscan_kernels CUDA::cudart_static ${CMAKE_DL_LIBS})

add_custom_target(sumscan_python DEPENDS _harness _library)
install(TARGETS _harness _library LIBRARY DESTINATION sumscan COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY sumscan DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
