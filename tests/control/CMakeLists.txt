enable_language(CXX)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})

# Each program is built for an output of a byte, and as test-NAME-wide for one of eight.
foreach(build "1;" "8;-wide")
    list(POP_FRONT build bytes suffix)
    add_library(control_model${suffix} STATIC control_model.cpp)
    set_target_properties(control_model${suffix} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
    verilate(control_model${suffix} SOURCES control_bench.sv TOP_MODULE control_bench
        INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/rtl
        VERILATOR_ARGS --assert -DCTFP_ASSERTIONS -GTX_BYTES=${bytes})

    foreach(name commands triggers)
        add_executable(test-${name}${suffix} test_${name}.c rig.c)
        target_include_directories(test-${name}${suffix} PRIVATE ${PROJECT_SOURCE_DIR}/sim ../rtl)
        target_link_libraries(test-${name}${suffix} PRIVATE
            control_model${suffix} PkgConfig::cmocka ZLIB::ZLIB)
    endforeach()
    add_test(NAME control.triggers${suffix} COMMAND test-triggers${suffix})
    add_shell_test(control.commands${suffix} test-commands.sh test-commands${suffix})
endforeach()
add_shell_test(control.corners test-corners.sh)
