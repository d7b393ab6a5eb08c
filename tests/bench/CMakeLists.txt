add_executable(repeat-trace repeat_trace.c)
target_include_directories(repeat-trace PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(repeat-trace PRIVATE ctfp ZLIB::ZLIB)

add_executable(event-loop event_loop.c)
target_link_libraries(event-loop PRIVATE ctfp)
