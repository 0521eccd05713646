penumbra_test(glsl LAYERS glsl shading)
