// Penumbra's renderer as a C++ library. docs/install.md has an example.
#pragma once

#include "dataset/writer.hpp"
#include "output/camera_files.hpp"
#include "output/products.hpp"
#include "output/video.hpp"
#include "render/optics.hpp"
#include "render/renderer.hpp"
#include "render/view_patterns.hpp"
#include "scene/error.hpp"
#include "scene/scene.hpp"
