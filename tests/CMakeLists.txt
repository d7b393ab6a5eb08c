if(CTFP_SIM)
    add_subdirectory(rtl)
endif()
