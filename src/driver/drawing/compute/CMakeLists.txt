penumbra_layer(compute USES shading)
