penumbra_test(glsl LAYERS glsl spirv shading)
