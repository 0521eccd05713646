find_package(Threads REQUIRED)
penumbra_layer(base LIBRARIES Threads::Threads)
target_compile_definitions(penumbra_base PRIVATE PENUMBRA_VERSION="${PROJECT_VERSION}")
