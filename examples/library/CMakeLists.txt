cmake_minimum_required(VERSION 3.20)
project(examples LANGUAGES C)

if(NOT TARGET ctfprobe::ctfprobe)
    find_package(ctfprobe REQUIRED)
endif()
find_package(Threads REQUIRED)

foreach(example read seek live write)
    add_executable(example-${example} ${example}.c)
    target_link_libraries(example-${example} PRIVATE ctfprobe::ctfprobe Threads::Threads)
endforeach()
