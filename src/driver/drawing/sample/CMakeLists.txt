penumbra_layer(sample USES base format resource ir pipeline)
