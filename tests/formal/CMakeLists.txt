# Each plan NAME.txt is the test formal.NAME.
file(GLOB plans CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [a-z]*.txt)
foreach(plan IN LISTS plans)
    get_filename_component(name ${plan} NAME_WE)
    add_shell_test(formal.${name} prove.sh ${name})
    set_tests_properties(formal.${name} PROPERTIES TIMEOUT 1800) # the solver yields to other work
endforeach()
