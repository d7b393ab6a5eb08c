foreach(name interfaces traces)
    add_shell_test(promises.${name} test-${name}.sh)
endforeach()
