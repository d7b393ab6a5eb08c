find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(producer STATIC support/blob.c support/producer.c)
target_include_directories(producer PUBLIC support)
target_link_libraries(producer PRIVATE ZLIB::ZLIB)

add_library(test_support STATIC support/reading.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(test_support PUBLIC producer ctfp PkgConfig::cmocka m)

add_executable(make-trace support/make_trace.c)
target_link_libraries(make-trace PRIVATE producer)

function(add_shell_test name script)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:$ENV{PATH}")
endfunction()

# In each layer's folder, test_NAME.c and test-NAME.sh are the test LAYER.NAME. A script runs
# the program of its own name itself.
foreach(layer base model tsdl ctf2 decode source scheme wire trace query output cli)
    file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${layer}/test_*.c)
    file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${layer}/test-*.sh)
    foreach(source IN LISTS programs)
        string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" name ${source})
        add_executable(test_${name} ${source})
        target_link_libraries(test_${name} PRIVATE test_support)
        if(NOT ${layer}/test-${name}.sh IN_LIST scripts)
            add_test(NAME ${layer}.${name} COMMAND test_${name})
            set_tests_properties(${layer}.${name} PROPERTIES TIMEOUT 300)
        endif()
    endforeach()
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE ".*/test-(.*)\\.sh" "\\1" name ${script})
        add_shell_test(${layer}.${name} ${script})
    endforeach()
endforeach()

add_shell_test(layers test-layers.sh)
foreach(kind traces conformance cases)
    add_shell_test(public.${kind} test-public-data.sh ${kind})
endforeach()

add_subdirectory(formal)
add_subdirectory(fuzz)
if(CTFP_SIM)
    add_subdirectory(rtl)
    add_subdirectory(control)
    add_subdirectory(gen)
    add_subdirectory(board)
endif()
