// Saving from C++, and telling whole outputs from cut ones.
#include <gmock/gmock.h>

#include <filesystem>

#include "output/cut_short.hpp"
#include "output/products.hpp"
#include "render/renderer.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Outputs : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    write_files({{{folder_ + "/m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"},
                  {folder_ + "/m.mtl", "newmtl a\nmap_Kd t.png\n"},
                  {folder_ + "/t.png", "the user's"}}});
    const scene::Scene model = scene::Scene::load(folder_ + "/m.obj", {.allow_missing = true});
    const render::Options options{.resolution = {12, 40}, .outputs = {.depth = true, .normals = true}};
    frame_ =
        render::Renderer().render(model, render::choose_camera(*model.snapshot(), {}, options.resolution), options);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string folder_ = testing::TempDir() + "penumbra-XXXXXX";
  render::Frame frame_;
};

TEST_F(Outputs, SavingAFrameReplacesNoFileOfItsModel) {
  const std::vector<Destination> wanted{{Product::kDepth, folder_ + "/d.npy"}, {Product::kColor, folder_ + "/t.png"}};
  EXPECT_THAT([&] { write_files(encode_frame(frame_, wanted)); }, ThrowsMessage<scene::Error>(HasSubstr("inputs")));
  EXPECT_EQ(read_file(folder_ + "/t.png"), "the user's");
  EXPECT_FALSE(std::filesystem::exists(folder_ + "/d.npy"));
}

TEST_F(Outputs, EveryProperPrefixIsCutShortAndNothingElseIs) {
  using enum Product;
  const std::vector<Destination> formats{{kColor, "a.png"},   {kColor, "a.jpg"},   {kDepth, "a.npy"},
                                         {kNormals, "a.npy"}, {kNormals, "a.pfm"}, {kDepth, "a.pfm"},
                                         {kDepth, "a.exr"},   {kSidecar, "a.json"}};
  for (const File& file : encode_frame(frame_, formats)) {
    const std::string extension = scene::extension_of(file.path);
    SCOPED_TRACE(extension);
    const size_t needed = file.bytes.size() - (extension == "json" ? 1 : 0);  // Its last line feed holds nothing.
    for (size_t length = 0; length < needed; ++length) {
      ASSERT_TRUE(is_cut_short(std::string_view(file.bytes).substr(0, length), extension)) << length;
    }
    EXPECT_FALSE(is_cut_short(file.bytes, extension));
    EXPECT_FALSE(is_cut_short(file.bytes + "more", extension) && extension != "json");
    EXPECT_FALSE(is_cut_short("the user's", extension));
  }
}

}  // namespace
}  // namespace penumbra::output
