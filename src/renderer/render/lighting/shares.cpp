// Rays, and then blurs that go back and forth between two targets.
#include "render/lighting/shares.hpp"

namespace penumbra::render {
namespace {

// Outside the rectangle, all light arrives.
void draw_stage(SceneDrawer& drawer, SampledTarget& target, const SampledTarget::Layout& layout, const Variant& variant,
                const glm::ivec4& rectangle) {
  target.begin(layout);
  for (int i = 0; i < (layout.colors[1] == GL_NONE ? 1 : 2); ++i)
    glClearBufferfv(GL_COLOR, i, std::array<GLfloat, 4>{1, 1, 1, 1}.data());
  drawer.draw_screen(variant, rectangle);
}

}  // namespace

void ShareTargets::draw_for_model(SceneDrawer& drawer, const View& view, const DrawOrder& order, Variant variant,
                                  const glm::ivec4& rectangle) {
  receivers_.begin({view.resolution, {GL_RGBA8}, true});
  glClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{}.data());
  const Pass pass = camera_pass(view, PassKind::kReceivers, 1);
  drawer.draw(pass, order.front_to_back);
  drawer.draw(pass, order.back_to_front);
  receivers_.bind_depth(Unit::kReceiverDepths);
  receivers_.bind_color(0, Unit::kReceiverNormals);

  variant.tinted = variant.tinted && variant.shared_light;
  size_t stage = 0;
  // Blotches show in a close-up, and in the shares by themselves.
  const bool smooths = variant.occlusion && (variant.maybe_indoors || variant.pass_kind == PassKind::kOcclusion);
  for (const Subject subject : {Subject::kShares, Subject::kBlurAcross, Subject::kBlurDown, Subject::kSmoothShares}) {
    if (subject == Subject::kSmoothShares && !smooths) break;
    SampledTarget& target = model_[stage++ % 2];
    variant.subject = subject;
    draw_stage(drawer, target, {view.resolution, {GL_RGBA8, variant.tinted ? GLenum{GL_RGBA8} : GL_NONE}}, variant,
               rectangle);
    target.bind_color(0, Unit::kShares);
    target.bind_color(1, Unit::kShareTints);
    variant = {.orthographic = variant.orthographic, .tinted = variant.tinted};
  }
}

void ShareTargets::draw_for_ground(SceneDrawer& drawer, const View& view, Variant variant,
                                   const glm::ivec4& rectangle) {
  size_t stage = 0;
  for (const Subject subject : {Subject::kGroundShares, Subject::kBlurGround, Subject::kSmoothGround}) {
    SampledTarget& target = ground_[stage++ % 2];
    variant.subject = subject;
    draw_stage(drawer, target, {view.resolution, {GL_RGBA8}}, variant, rectangle);
    target.bind_color(0, Unit::kGroundShares);
    variant = {};
  }
}

}  // namespace penumbra::render
