# The shared library, what `cmake --install` puts where, and the Debian package.
include(CMakePackageConfigHelpers)

# The library exports the functions that the public headers declare, and nothing else.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/host/include/ctfprobe/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
    file(STRINGS ${header} declarations REGEX "^[a-z].*ctfp_[a-z0-9_]+\\(")
    list(FILTER declarations EXCLUDE REGEX "^typedef")
    string(REGEX MATCHALL "ctfp_[a-z0-9_]+\\(" names "${declarations}")
    list(TRANSFORM names REPLACE "\\(" "")
    list(APPEND exported ${names})
endforeach()
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${exported}; local: *; };\n")

set_target_properties(ctfp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(ctfp PRIVATE -fno-semantic-interposition)

add_library(shared_library SHARED $<TARGET_OBJECTS:ctfp>)
add_library(ctfprobe::ctfprobe ALIAS shared_library)
target_link_libraries(shared_library PRIVATE ctfp)
target_link_options(shared_library PRIVATE LINKER:--version-script=${exports})
target_include_directories(shared_library INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(shared_library PROPERTIES OUTPUT_NAME ctfprobe EXPORT_NAME ctfprobe
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports})

install(TARGETS shared_library EXPORT targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/host/include/ TYPE INCLUDE)

# Both ways of finding the library work wherever the installed tree is moved to.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ctfprobe)
write_basic_package_version_file(ctfprobe-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT targets FILE ctfprobe-config.cmake NAMESPACE ctfprobe:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctfprobe-config-version.cmake DESTINATION ${package_folder})

foreach(folder INCLUDEDIR DATADIR)
    file(RELATIVE_PATH ${folder} ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_${folder}})
endforeach()
configure_file(ctfprobe.pc.in ctfprobe.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctfprobe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# `ctfprobe sim` and `ctfprobe view` find their programs beside itself, or else here.
install(TARGETS ctfprobe)
file(RELATIVE_PATH helpers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/ctfprobe)
target_compile_definitions(commands PRIVATE CTFP_HELPERS="${helpers}/")
foreach(helper ctfprobe-view ctfprobe-sim ctfprobe-board)
    if(TARGET ${helper})
        install(TARGETS ${helper} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/ctfprobe)
    endif()
endforeach()

set(source ${PROJECT_SOURCE_DIR})
install(DIRECTORY ${source}/rtl ${source}/metadata DESTINATION ${CMAKE_INSTALL_DATADIR}/ctfprobe)
install(FILES ${source}/ctfprobe.core DESTINATION ${CMAKE_INSTALL_DATADIR}/ctfprobe)
install(FILES ${source}/hw/ctfp_crossings.sdc ${source}/hw/ctfp_crossings.tcl
    ${source}/hw/ctfp_fusesoc.tcl DESTINATION ${CMAKE_INSTALL_DATADIR}/ctfprobe/hw)
install(FILES ${source}/hw/60-ctfprobe.rules DESTINATION lib/udev/rules.d)
install(FILES ctfprobe.bash RENAME ctfprobe
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${source}/README.md ${source}/CHANGELOG.md ${source}/CONTRIBUTING.md ${source}/LICENSE TYPE DOC)
install(FILES ${source}/LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY ${source}/docs TYPE DOC)
install(DIRECTORY ${source}/python/ctfprobe DESTINATION lib/python3/dist-packages
    PATTERN __pycache__ EXCLUDE PATTERN libctfprobe.so.* EXCLUDE)

# Only the examples' sources, and nothing that `make` has left among them.
install(DIRECTORY ${source}/examples TYPE DOC FILES_MATCHING
    REGEX "(\\.(c|cpp|md|pcf|py|tsdl|txt|v|vhd)|/Makefile)$"
    REGEX "/examples/([^/]+/(probe|obj_dir|squares|__pycache__)|amaranth/accumulator.v|litex/soc.v)$" EXCLUDE)

# The manual pages are the commands' own --help, so they need programs that run here.
if(NOT CMAKE_CROSSCOMPILING)
    add_custom_target(manual ALL
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-manual.sh $<TARGET_FILE:ctfprobe> man1 VERBATIM)
    foreach(helper ctfprobe-sim ctfprobe-board)
        if(TARGET ${helper})
            add_dependencies(manual ${helper})
        endif()
    endforeach()
    install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1 TYPE MAN)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ctfprobe maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tracepoints for FPGAs, in the Common Trace Format")
set(CPACK_PACKAGE_DESCRIPTION "A Verilog probe packs a design's events into CTF packets. This package has
the probe, its generator, the programs that capture and decode its traces,
and the C library.")
set(CPACK_RESOURCE_FILE_LICENSE ${source}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "babeltrace2, iverilog, openocd, python3, verilator, xdg-utils, yosys")
if(TARGET ctfprobe-board)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS umockdev) # for the library that it preloads
endif()
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
