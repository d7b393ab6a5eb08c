# add_gen_test(NAME SCRIPT [ARGUMENT]...)
function(add_gen_test name script)
    add_test(NAME gen.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(gen.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}")
endfunction()

add_executable(random-design random_design.c)
target_include_directories(random-design PRIVATE ${PROJECT_SOURCE_DIR}/sim)

add_gen_test(random.edges test-random.sh icarus 1 2 3 4)
add_gen_test(random.icarus test-random.sh icarus 5 6 7 8 9 11 13)
add_gen_test(random.verilator test-random.sh verilator 15)

file(GLOB scripts CONFIGURE_DEPENDS monitors/*.txt)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_gen_test(monitor.${name} test-monitor.sh ${name})
endforeach()

file(GLOB designs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/events.tsdl)
foreach(design IN LISTS designs)
    string(REGEX REPLACE ".*/([^/]*)/events.tsdl" "\\1" name ${design})
    add_gen_test(example.${name} test-example.sh ${name})
endforeach()

foreach(simulator icarus verilator)
    add_gen_test(sink.${simulator} test-sink.sh ${simulator})
endforeach()
foreach(name budget command layout refusals synthesis tutorial)
    add_gen_test(${name} test-${name}.sh)
endforeach()
