penumbra_layer(pipeline USES resource)
