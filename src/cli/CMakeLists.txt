find_package(CLI11 REQUIRED)
penumbra_layer(cli USES dataset LIBRARIES CLI11::CLI11 fmt::fmt)

add_executable(penumbra $<TARGET_OBJECTS:penumbra_cli>)
penumbra_link_layers(penumbra dataset)
add_dependencies(penumbra driver readers)
configure_file(batch/ray_runner.py ${PROJECT_BINARY_DIR} COPYONLY)
