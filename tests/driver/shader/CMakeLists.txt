penumbra_test(shader LAYERS compute)
