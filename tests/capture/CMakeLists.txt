add_executable(fake-probe fake_probe.c)
target_link_libraries(fake-probe PRIVATE ZLIB::ZLIB)

# It is loaded before a sanitizer's library, so it must not need one.
add_library(held-clock MODULE held_clock.c)
target_compile_options(held-clock PRIVATE -fno-sanitize=all)
target_link_options(held-clock PRIVATE -fno-sanitize=all)
set_target_properties(held-clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_executable(test_holder test_holder.c)
target_link_libraries(test_holder PRIVATE test_support)
add_test(NAME capture.holder COMMAND test_holder)

# Those that need the virtual board skip themselves without it.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test-*.sh)
list(REMOVE_ITEM scripts test-link.sh)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "test-(.*)\\.sh" "\\1" name ${script})
    add_shell_test(capture.${name} ${script})
endforeach()
foreach(link sync-fifo async-fifo uart ft601)
    add_shell_test(capture.link.${link} test-link.sh ${link})
endforeach()
