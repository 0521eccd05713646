penumbra_test(shader LAYERS shading)
