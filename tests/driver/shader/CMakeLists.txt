penumbra_test(shader LAYERS jit sample)
