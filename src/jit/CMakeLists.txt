penumbra_layer(jit USES ir)
