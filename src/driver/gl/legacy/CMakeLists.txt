penumbra_layer(legacy USES assembly api)
