# All of the driver's code, for every front, is in libEGL_penumbra.so.0.
add_library(EGL_penumbra SHARED entry.cpp)
penumbra_link_layers(EGL_penumbra egl)
# The host may hold another libstdc++ or LLVM, so ours are linked in and hidden. Workers run our code until the process
# ends, so it is never unloaded.
target_link_options(EGL_penumbra PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed
                    LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(EGL_penumbra PROPERTIES SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/penumbra.json CONTENT
     "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$<TARGET_SONAME_FILE:EGL_penumbra>\"}}\n")

add_custom_target(driver DEPENDS EGL_penumbra)
