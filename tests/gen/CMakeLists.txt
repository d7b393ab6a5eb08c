# add_gen_test(NAME SCRIPT [ARGUMENT]...)
function(add_gen_test name script)
    add_test(NAME gen.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(gen.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}")
endfunction()

add_executable(random-design random_design.c)
target_include_directories(random-design PRIVATE ${PROJECT_SOURCE_DIR}/sim)

add_gen_test(random.edges test-random.sh icarus 1 2 3 4)
