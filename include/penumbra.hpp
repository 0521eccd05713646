// Penumbra's renderer as a C++ library. docs/install.md has an example.
#pragma once

#include "output/camera_files.hpp"
#include "output/products.hpp"
#include "render/renderer.hpp"
#include "scene/error.hpp"
#include "scene/scene.hpp"
