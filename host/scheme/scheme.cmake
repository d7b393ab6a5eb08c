file(GLOB scheme_sources CONFIGURE_DEPENDS scheme/*.c)
target_sources(ctfp PRIVATE ${scheme_sources})

# Without it, packets with MD5, SHA-1 or AES are refused.
find_package(OpenSSL 3 COMPONENTS Crypto)
if(OPENSSL_FOUND)
    target_compile_definitions(ctfp PRIVATE CTFP_HAVE_OPENSSL)
    target_link_libraries(ctfp PRIVATE OpenSSL::Crypto)
endif()
