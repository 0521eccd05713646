// Fills a mipmap level from the one before it.
#pragma once

namespace penumbra::resource {
class Image;
}  // namespace penumbra::resource

namespace penumbra::sample {

// Writes rows [first_row, end_row) of one layer of `smaller`; calls for different rows or layers may run at once.
// The images share a colour or depth format, and each side of `smaller` is half that of `larger`, rounded down, or 1.
// If their layer counts differ, the layers are the slices of a volume, and are filtered too.
// Each texel is a linear sample at its centre: the mean of two along an even side. Along an odd side, an exact box
// would blur thin lines that other drivers keep. sRGB is mixed in linear light, and integers are not mixed.
// `read_as` is the images' format, or the same without sRGB.
void fill_mipmap_rows(const resource::Image& larger, resource::Image& smaller, format::Format read_as, int layer,
                      int first_row, int end_row);

}  // namespace penumbra::sample
