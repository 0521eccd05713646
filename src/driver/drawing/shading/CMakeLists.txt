penumbra_layer(shading USES jit sample)
