# Builds against what scripts/make-portable-root has made, for any Linux with glibc 2.28.
get_filename_component(PENUMBRA_PORTABLE_ROOT ${CMAKE_CURRENT_LIST_DIR}/../build/portable-root ABSOLUTE)
set(CMAKE_CXX_FLAGS_INIT --config=${PENUMBRA_PORTABLE_ROOT}/clang.cfg)
set(CMAKE_PREFIX_PATH ${PENUMBRA_PORTABLE_ROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${PENUMBRA_PORTABLE_ROOT}/lib/pkgconfig)
set(CMAKE_LIBRARY_ARCHITECTURE ${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu)  # Where Debian has AsmJit.
set(PENUMBRA_TINYEXR tinyexr z)

# Before glibc 2.34 these were libraries of their own. libstdc++ uses threads only if the first is loaded.
set(CMAKE_CXX_STANDARD_LIBRARIES "-Wl,--no-as-needed -lpthread -Wl,--as-needed -ldl -lrt" CACHE STRING "")
