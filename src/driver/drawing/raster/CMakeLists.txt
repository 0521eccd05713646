penumbra_layer(raster USES geometry)
