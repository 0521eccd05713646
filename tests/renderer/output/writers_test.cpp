// Data sets and videos from C++.
#include <gmock/gmock.h>

#include <filesystem>

#include "dataset/writer.hpp"
#include "output/video.hpp"
#include "render/renderer.hpp"
#include "render/view_patterns.hpp"

namespace penumbra::dataset {
namespace {

TEST(Writers, ALoopGivesEachFormatAndCanBeTakenUp) {
  std::string folder = testing::TempDir() + "penumbra-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  scene::Scene scene;
  scene.label(scene.add_mesh("sail", {.positions = {{0, 0, 0}, {0.3, 0, 0}, {0, 0.4, 0}}}),
              {.class_id = 2, .class_name = "sail"});
  const WriterSettings settings{.formats = {.nerf = true, .coco = true, .bop = true}};
  Writer writer(folder, settings);
  output::VideoWriter video(folder + "/turn.gif");
  const render::Options options{.resolution = {32, 24}, .outputs = writer.outputs()};
  render::Renderer renderer;
  for (size_t index = 0;
       const render::CameraRequest& request : render::views_around({}, render::ViewPattern::kOrbit, 2)) {
    const render::Frame frame =
        renderer.render(scene, render::choose_camera(*scene.snapshot(), request, options.resolution), options);
    writer.add(index++, frame);
    video.add(frame);
  }
  writer.finish();
  video.finish();

  const auto file = [&](const char* name) { return output::read_file(folder + name); };
  EXPECT_THAT(file("/coco.json"), testing::HasSubstr(R"({"id":2,"name":"sail")"));
  EXPECT_THAT(file("/bop/models/models_info.json"), testing::HasSubstr(R"("2": {"diameter":500.0000)"));
  EXPECT_THAT(file("/views/transforms.json"), testing::HasSubstr("000001.png"));
  EXPECT_THAT(file("/turn.gif"), testing::StartsWith("GIF89a"));
  const Writer again(folder, settings);
  EXPECT_TRUE(again.has(1));
  EXPECT_FALSE(again.has(2));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace penumbra::dataset
