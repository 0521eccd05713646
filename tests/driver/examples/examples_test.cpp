// Runs each example as a user would, and checks that its picture shows what it claims.
#include <gtest/gtest.h>
#include <spawn.h>
#include <stb/stb_image.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace {

using Rgb = std::array<uint8_t, 3>;

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;  // From the top row.

  [[nodiscard]] Rgb at(int x, int y) const { return pixels.at(static_cast<size_t>(y) * width + x); }

  // One of three that stand side by side.
  [[nodiscard]] Picture panel(int index) const {
    Picture part{width / 3, height};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < part.width; ++x) part.pixels.push_back(at(index * part.width + x, y));
    }
    return part;
  }
};

Picture run_example(const std::string& name, std::string argument = "") {
  std::string program = EXAMPLES_FOLDER "/" + name;
  std::string output = testing::TempDir() + name + std::to_string(getpid()) + ".png";
  const std::array<char*, 4> words{program.data(), output.data(), argument.empty() ? nullptr : argument.data()};
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ) == 0) waitpid(child, &status, 0);
  EXPECT_EQ(status, 0) << name;

  Picture picture;
  if (stbi_uc* bytes = stbi_load(output.c_str(), &picture.width, &picture.height, nullptr, 3)) {
    picture.pixels.resize(static_cast<size_t>(picture.width) * picture.height);
    std::memcpy(picture.pixels.data(), bytes, picture.pixels.size() * sizeof(Rgb));
    stbi_image_free(bytes);
  }
  std::filesystem::remove(output);
  return picture;
}

bool is_near(const Rgb& a, const Rgb& b) {
  return std::ranges::equal(a, b, [](int left, int right) { return std::abs(left - right) <= 1; });
}

int count_differences(const Picture& a, const Picture& b) {
  int count = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) count += is_near(a.pixels[i], b.pixels.at(i)) ? 0 : 1;
  return count;
}

TEST(Examples, VertexPointerLightsTheCubeAndTheCone) {
  const Picture picture = run_example("vertex_pointer");
  EXPECT_EQ(picture.at(5, 5), (Rgb{51, 51, 51}));
  // The cube's front has the normal (sin 35, -sin 25 cos 35, cos 25 cos 35), so it reflects 0.2 + 0.634 of its colour.
  EXPECT_PRED2(is_near, picture.at(170, 180), (Rgb{170, 64, 21}));
  EXPECT_GT(picture.at(355, 180)[2], 180);
}

TEST(Examples, VertexArrayObjectsDrawTheSamePicture) {
  // The two round their matrices differently, which may move a pixel on an edge.
  EXPECT_LE(count_differences(run_example("vertex_array_objects"), run_example("vertex_pointer")), 20);
}

TEST(Examples, EachWayOfStreamingDrawsTheWholeStaircase) {
  const Picture picture = run_example("streaming");
  Picture staircase{160, 160};
  for (int y = 159; y >= 0; --y) {
    for (int x = 0; x < 160; ++x)
      staircase.pixels.push_back(x % 10 < 8 && y / 10 <= x / 10 ? Rgb{255, 255, 255} : Rgb{});
  }
  for (int panel = 0; panel < 3; ++panel) EXPECT_EQ(count_differences(staircase, picture.panel(panel)), 0) << panel;
}

TEST(Examples, EarlierFramesLeaveNoTraceWithoutDepthClears) {
  const Picture cleared = run_example("depth_without_clears", "1");
  EXPECT_GT(cleared.at(200, 180)[0], 150);
  EXPECT_EQ(count_differences(cleared, run_example("depth_without_clears", "7")), 0);
  // An odd frame rounds depths differently where the shapes cut each other.
  EXPECT_LE(count_differences(cleared, run_example("depth_without_clears", "8")), 4);
}

TEST(Examples, MoreTapsWidenTheShadowsEdge) {
  constexpr int kShadowedFloor = 61;  // 255 * 0.8 * 0.3
  constexpr int kLitFloor = 192;      // 255 * 0.8 * (0.3 + 0.64)
  const Picture picture = run_example("shadow_map");
  std::array<long, 3> half_lit{};
  for (int panel = 0; panel < 3; ++panel) {
    const auto count_greys = [pixels = picture.panel(panel).pixels](int darkest, int lightest) {
      return std::ranges::count_if(pixels,
                                   [=](const Rgb& c) { return c[0] == c[2] && c[0] >= darkest && c[0] <= lightest; });
    };
    EXPECT_GT(count_greys(kShadowedFloor - 1, kShadowedFloor + 1), 3000);
    EXPECT_GT(count_greys(kLitFloor - 1, kLitFloor + 1), 50000);
    half_lit[panel] = count_greys(kShadowedFloor + 2, kLitFloor - 2);
  }
  EXPECT_GT(half_lit[1], half_lit[0] * 5 / 4);
  EXPECT_GT(half_lit[2], half_lit[1] * 5 / 4);
}

}  // namespace
