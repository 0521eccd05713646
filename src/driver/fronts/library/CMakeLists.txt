# All of the driver's code, for every front, is in libEGL_penumbra.so.0.
add_library(EGL_penumbra SHARED entry.cpp static_guards.cpp)
penumbra_link_layers(EGL_penumbra egl osmesa glx)
# The host may hold another libstdc++ or AsmJit, so ours are linked in and hidden. Workers run our code until the process
# ends, so it is never unloaded.
target_link_options(EGL_penumbra PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed
                    LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(EGL_penumbra PRIVATE
                    LINKER:--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort)
if(NOT PENUMBRA_SANITIZERS)  # They intercept the shared ones.
  target_link_options(EGL_penumbra PRIVATE -static-libstdc++ -static-libgcc)
  # A function whose parameters are not the registry's is then an error of linking.
  target_link_options(EGL_penumbra PRIVATE LINKER:-z,defs)
endif()
set_target_properties(EGL_penumbra PROPERTIES SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/penumbra.json CONTENT
     "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$<TARGET_SONAME_FILE:EGL_penumbra>\"}}\n")

# penumbra_thin_library(NAME function...): a library that exports those functions of the driver.
function(penumbra_thin_library name)
  list(TRANSFORM ARGN REPLACE "(.+)" "PENUMBRA_FORWARD(\\1)")
  list(JOIN ARGN "\n" lines)
  file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}/forwarded.inc CONTENT "${lines}\n")
  add_library(${name} SHARED thin_library.cpp)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
  target_link_libraries(${name} PRIVATE EGL_penumbra)
  target_link_options(${name} PRIVATE -nostdlib++ -static-libgcc LINKER:--as-needed LINKER:-z,nodelete)
  set_target_properties(${name} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN" UNITY_BUILD OFF)
endfunction()

# OSMesa programs take their gl* symbols from libOSMesa too.
file(STRINGS ${PENUMBRA_GL_REGISTRY} gl_functions REGEX "<proto.*<name>gl")
list(TRANSFORM gl_functions REPLACE ".*<name>(gl[A-Za-z0-9_]+)</name>.*" "\\1")
set(osmesa_functions ColorClamp CreateContext CreateContextAttribs CreateContextExt DestroyContext GetColorBuffer
    GetCurrentContext GetDepthBuffer GetIntegerv GetProcAddress MakeCurrent PixelStore Postprocess)
list(TRANSFORM osmesa_functions PREPEND OSMesa)
penumbra_thin_library(OSMesa ${osmesa_functions} ${gl_functions})
target_include_directories(OSMesa INTERFACE ${PROJECT_SOURCE_DIR}/include)
penumbra_thin_library(GLX_penumbra __glx_Main)
set_target_properties(OSMesa PROPERTIES SOVERSION 8)
set_target_properties(GLX_penumbra PROPERTIES SOVERSION 0)

# A process that has loaded this one finds it under the name libOSMesa.so, which PyOpenGL tries first.
penumbra_thin_library(OSMesa_unversioned ${osmesa_functions} ${gl_functions})
set_target_properties(OSMesa_unversioned PROPERTIES OUTPUT_NAME OSMesa-unversioned NO_SONAME ON)
target_link_options(OSMesa_unversioned PRIVATE LINKER:-soname,libOSMesa.so)

add_custom_target(driver DEPENDS EGL_penumbra OSMesa OSMesa_unversioned GLX_penumbra)
