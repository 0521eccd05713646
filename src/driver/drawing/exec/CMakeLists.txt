penumbra_layer(exec USES raster compute)
