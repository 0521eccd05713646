penumbra_layer(geometry USES shading)
