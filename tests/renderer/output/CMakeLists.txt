penumbra_test(output LAYERS output)
add_dependencies(output_test driver readers)
