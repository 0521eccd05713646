penumbra_layer(egl USES window)
