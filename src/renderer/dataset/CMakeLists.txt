penumbra_layer(dataset USES output LIBRARIES fmt::fmt)
