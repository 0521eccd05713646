penumbra_test(output LAYERS dataset)
add_dependencies(output_test driver readers)
