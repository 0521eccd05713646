penumbra_layer(glx USES window)
