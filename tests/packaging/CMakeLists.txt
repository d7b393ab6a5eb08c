# Built here too, so that the compiler's warnings and the linters reach them.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/library examples)

add_shell_test(packaging.core test-core.sh)
add_shell_test(packaging.install test-install.sh ${PROJECT_BINARY_DIR})
list(JOIN sanitizers " " flags)
set_property(TEST packaging.install APPEND PROPERTY ENVIRONMENT
    "CC=${CMAKE_C_COMPILER}" "CFLAGS=${flags}" "LDFLAGS=${flags}")
