# LLVM is linked statically and hidden: a process may hold another one.
find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
function(ask_llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} --link-static ${ARGN} OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm_config(llvm_headers --includedir)
ask_llvm_config(llvm_archives --libfiles x86codegen)

penumbra_layer(jit USES ir LIBRARIES ${llvm_archives} libz.a libzstd.a)
target_include_directories(penumbra_jit SYSTEM PRIVATE ${llvm_headers})
# The build id versions the disk cache. compiler.cpp says why it wraps __cxa_atexit.
target_link_options(penumbra_jit INTERFACE LINKER:--build-id LINKER:--wrap=__cxa_atexit)
