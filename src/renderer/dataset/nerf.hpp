// The camera files of NeRF and its successors.
#pragma once

#include <span>

#include "dataset/stored_view.hpp"

namespace penumbra::dataset {

// transforms.json in the sequence's folder. Where the original Gaussian splatting can use the views, also the two files
// that it reads. There are facts for each view.
std::vector<output::File> nerf_files(const Sequence& sequence, std::span<const ViewFacts> facts);

}  // namespace penumbra::dataset
