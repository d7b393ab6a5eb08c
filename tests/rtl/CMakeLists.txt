enable_language(CXX)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
find_library(cmocka_library cmocka REQUIRED)

file(GLOB probe_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/*.v)
file(GLOB parameter_files CONFIGURE_DEPENDS parameters/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parameter_files})

# A model for each file in parameters/. Most of their build time is Verilator's headers, which a
# unity build reads less often. Two models cannot share a unit, so each folder is one.
add_library(probe_models STATIC probe_model.cpp)
set_target_properties(probe_models PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(probe_models PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(file IN LISTS parameter_files)
    get_filename_component(set ${file} NAME_WE)
    file(STRINGS ${file} parameters REGEX "^[A-Z]")
    list(TRANSFORM parameters PREPEND -G)
    verilate(probe_models PREFIX V${set} TOP_MODULE probe_bench
        INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/rtl
        SOURCES probe_bench.sv ${probe_sources} VERILATOR_ARGS --assert -DCTFP_ASSERTIONS ${parameters})
    string(APPEND includes "#include \"V${set}.h\"\n")
    string(APPEND sets " X(${set})")
    add_shell_test(rtl.probe.${set} test-probe.sh ${set})
endforeach()

get_target_property(model_sources probe_models SOURCES)
foreach(source IN LISTS model_sources)
    if(source MATCHES "([A-Za-z_]+)(\\.dir)?/[^/]*\\.cpp$")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
endforeach()
file(CONFIGURE OUTPUT parameter_sets.h CONTENT "${includes}#define PARAMETER_SETS(X)${sets}\n")

add_executable(test-probe test_probe.c bench.c packet_reader.c recording.c)
target_include_directories(test-probe PRIVATE ${PROJECT_SOURCE_DIR}/sim)
target_compile_definitions(test-probe PRIVATE
    PROBE_TSDL="${PROJECT_SOURCE_DIR}/metadata/probe.tsdl")
target_link_libraries(test-probe PRIVATE probe_models ${cmocka_library})

add_executable(expect-trace expect_trace.c packet_reader.c)

foreach(scenario demo wrap overflow)
    add_shell_test(rtl.scenario.${scenario} test-scenario.sh ${scenario})
endforeach()
foreach(tool verilator iverilog yosys)
    add_shell_test(rtl.lint.${tool} test-lint.sh ${tool})
endforeach()
foreach(form rtl netlist wide clash)
    add_shell_test(rtl.icarus.${form} test-icarus.sh ${form})
endforeach()
foreach(name drift sim-command synthesis)
    add_shell_test(rtl.${name} test-${name}.sh)
endforeach()
