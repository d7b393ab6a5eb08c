foreach(name interfaces parquet traces)
    add_shell_test(promises.${name} test-${name}.sh)
endforeach()
