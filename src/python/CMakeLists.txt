penumbra_layer(python USES dataset)

add_library(penumbra_bridge MODULE)
penumbra_link_layers(penumbra_bridge python)
target_link_options(penumbra_bridge PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic)
add_dependencies(penumbra_bridge penumbra)

# With PYTHONPATH=build/release/python, the package works without being installed.
file(GLOB modules CONFIGURE_DEPENDS penumbra/*.py penumbra/py.typed)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/penumbra)
foreach(module IN LISTS modules)
  configure_file(${module} ${PROJECT_BINARY_DIR}/python/penumbra/ COPYONLY)
endforeach()
file(CREATE_LINK ../.. ${PROJECT_BINARY_DIR}/python/penumbra/native SYMBOLIC)
