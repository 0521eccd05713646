# find_package(Penumbra) gives Penumbra::renderer, the C++ library, and Penumbra::OSMesa.
include(CMakeFindDependencyMacro)
find_dependency(glm)
get_filename_component(_penumbra_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Penumbra::renderer)
  add_library(Penumbra::renderer SHARED IMPORTED)
  set_target_properties(Penumbra::renderer PROPERTIES
    IMPORTED_LOCATION "${_penumbra_prefix}/lib/libpenumbra.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_penumbra_prefix}/include/penumbra"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES glm::glm)

  add_library(Penumbra::OSMesa SHARED IMPORTED)
  set_target_properties(Penumbra::OSMesa PROPERTIES
    IMPORTED_LOCATION "${_penumbra_prefix}/lib/penumbra/libOSMesa.so.8"
    INTERFACE_INCLUDE_DIRECTORIES "${_penumbra_prefix}/include/penumbra")
endif()
unset(_penumbra_prefix)
