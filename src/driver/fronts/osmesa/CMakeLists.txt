penumbra_layer(osmesa USES window)
target_include_directories(penumbra_osmesa PRIVATE ${PROJECT_SOURCE_DIR}/include)
