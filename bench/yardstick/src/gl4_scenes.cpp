// Scenes for what OpenGL 4 adds: tessellation, compute shaders, storage buffers, images and atomics.
#include <numeric>

#include "synthetic.hpp"

namespace {

template <class T>
GLuint make_buffer(GLenum target, const std::vector<T>& contents, GLenum usage = GL_STATIC_DRAW) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, contents.size() * sizeof(T), contents.data(), usage);
  return buffer;
}

GLuint make_image(GLenum format, int width, int height) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

// Adds a unit sphere, whose points are its normals too. Returns the number of its indices.
GLuint add_sphere(int rings, std::vector<glm::vec3>& points, std::vector<GLuint>& indices) {
  const auto first = GLuint(points.size()), across = GLuint(2 * rings + 1);
  for (int ring = 0; ring <= rings; ++ring)
    for (GLuint step = 0; step < across; ++step) {
      const float down = glm::pi<float>() * float(ring) / float(rings),
                  round = glm::pi<float>() * float(step) / float(rings);
      points.emplace_back(std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round));
      const GLuint at = first + ring * across + step;
      if (ring < rings && step + 1 < across)
        indices.insert(indices.end(), {at, at + 1, at + across, at + 1, at + across + 1, at + across});
    }
  return 12 * rings * rings;
}

const char* const kWholeScreenVertexShader =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";

// A height map on 64x64 patches, which a control shader culls, and divides by their size on the screen.
class Hills : public Scene {
 public:
  explicit Hills(const Options& options) : seed_(options.seed), target_(options.scaled(1280), options.scaled(720)) {
    std::vector<glm::vec2> corners;
    for (int patch = 0; patch < kSide * kSide; ++patch)
      for (const glm::vec2 corner : {glm::vec2(0, 0), {1, 0}, {0, 1}, {1, 1}})
        corners.push_back((glm::vec2(patch % kSide, patch / kSide) + corner) / float(kSide));
    make_vertex_array();
    glBufferData(GL_ARRAY_BUFFER, corners.size() * sizeof(glm::vec2), corners.data(), GL_STATIC_DRAW);
    float_attribute(0, 2, 0, 0);
    const std::vector<glm::vec4> waves = random_points(12, seed_);
    make_texture(1024, [&](glm::vec2 uv) {  // The slopes, and the height.
      glm::vec3 sum(0);
      float frequency = 14, size = 0.2f;
      for (const glm::vec4& wave : waves) {
        const glm::vec2 along = glm::normalize(glm::vec2(wave)) * frequency;
        const float phase = glm::dot(along, uv) + 3 * wave.z;
        sum += size * glm::vec3(along * std::cos(phase) / 40.0f, std::sin(phase));
        frequency *= 1.32f, size *= 0.68f;
      }
      return glm::vec4(0.5f + sum.x, 0.5f + sum.y, 0, 0.5f + sum.z);
    });
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    program_.use();
    glUniform1f(program_.at("segments_per_radian"), 150 * options.scale);
  }

  const Picture& draw(int frame) override {
    target_.begin();
    program_.set("clip_from_world", orbit(view_angle(frame, seed_), target_.aspect(), 24.0f, 9.0f));
    // In strips, because llvmpipe loses what one call makes beyond 65,536 vertices.
    for (int first = 0; first < kSide * kSide; first += kStrip) glDrawArrays(GL_PATCHES, 4 * first, 4 * kStrip);
    return target_.read(false);
  }

 private:
  static constexpr int kSide = 64, kStrip = 32;
  int seed_;
  Target target_;
  std::string ground_ = R"(
    uniform sampler2D map;
    uniform mat4 clip_from_world;
    vec4 place(vec2 uv) {
      return clip_from_world * vec4(80.0 * uv.x - 40.0, 7.0 * textureLod(map, uv, 0.0).a - 3.5, 80.0 * uv.y - 40.0, 1.0);
    })";
  Program program_{Program::Stages{{GL_VERTEX_SHADER, ground_ + R"(
    layout(location = 0) in vec2 corner;
    out vec2 corner_uv;
    void main() { corner_uv = corner; gl_Position = place(corner); })"},
                                   {GL_TESS_CONTROL_SHADER, R"(
    layout(vertices = 4) out;
    in vec2 corner_uv[];
    out vec2 patch_uv[];
    uniform float segments_per_radian;
    float level(int a, int b) {
      return clamp(segments_per_radian * 2.5 / max(gl_in[a].gl_Position.w + gl_in[b].gl_Position.w, 0.1), 2.0, 32.0);
    }
    void main() {
      patch_uv[gl_InvocationID] = corner_uv[gl_InvocationID];
      if (gl_InvocationID != 0) return;
      vec4 centre = (gl_in[0].gl_Position + gl_in[3].gl_Position) * 0.5;
      float shown = all(lessThan(abs(centre.xy), vec2(centre.w + 3.5))) ? 1.0 : 0.0;
      gl_TessLevelOuter[0] = shown * level(0, 2);
      gl_TessLevelOuter[1] = level(0, 1);
      gl_TessLevelOuter[2] = level(1, 3);
      gl_TessLevelOuter[3] = level(2, 3);
      gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
      gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
    })"},
                                   {GL_TESS_EVALUATION_SHADER, ground_ + R"(
    layout(quads, fractional_even_spacing, cw) in;
    in vec2 patch_uv[];
    out vec2 uv;
    out float distance;
    void main() {
      uv = mix(mix(patch_uv[0], patch_uv[1], gl_TessCoord.x), mix(patch_uv[2], patch_uv[3], gl_TessCoord.x), gl_TessCoord.y);
      gl_Position = place(uv);
      distance = gl_Position.w;
    })"},
                                   {GL_FRAGMENT_SHADER, R"(
    in vec2 uv;
    in float distance;
    uniform sampler2D map;
    out vec4 result;
    void main() {
      vec4 ground = texture(map, uv);
      vec3 normal = normalize(vec3(1.75 - 3.5 * ground.x, 1.0, 1.75 - 3.5 * ground.y));
      vec3 colour = mix(vec3(0.25, 0.45, 0.2), vec3(0.8, 0.75, 0.7), smoothstep(0.45, 0.8, ground.a));
      colour *= 0.3 + 0.8 * max(dot(normal, vec3(0.6, 0.64, 0.48)), 0.0);
      result = vec4(mix(colour, vec3(0.55, 0.66, 0.8), smoothstep(15.0, 70.0, distance)), 1.0);
    })"}}};
};

// Half a million particles that sixteen masses attract, drawn as points from the buffer that moves them.
class Particles : public Scene {
 public:
  explicit Particles(const Options& options) : seed_(options.seed), target_(options.scaled(1280), options.scaled(720)) {
    make_vertex_array();
    make_buffer(GL_COPY_READ_BUFFER, random_points(2 * kCount, seed_));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     make_buffer(GL_ARRAY_BUFFER, std::vector<glm::vec4>(2 * kCount), GL_DYNAMIC_COPY));
    float_attribute(0, 3, 32, 0);
    float_attribute(1, 3, 32, 16);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
  }

  const Picture& draw(int frame) override {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    if (frame == 0) glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, 2 * kCount * sizeof(glm::vec4));
    move_.use();
    glUniform4fv(move_.at("masses"), 16, &random_points(16, seed_ + 1 + frame / 64)[0][0]);
    glDispatchCompute(kCount / 256, 1, 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    target_.begin();
    const glm::vec4 black(0, 0, 0, 1);
    glClearBufferfv(GL_COLOR, 0, &black[0]);
    show_.use();
    show_.set("clip_from_world", orbit(view_angle(frame, seed_), target_.aspect(), 3.6f, 0.8f));
    glDrawArrays(GL_POINTS, 0, kCount);
    return target_.read(false);
  }

 private:
  static constexpr int kCount = 1 << 19;
  int seed_;
  Target target_;
  Program move_{Program::Stages{{GL_COMPUTE_SHADER, R"(
    layout(local_size_x = 256) in;
    struct Particle { vec4 position, velocity; };
    layout(std430, binding = 0) buffer Particles { Particle particles[]; };
    uniform vec4 masses[16];
    void main() {
      Particle own = particles[gl_GlobalInvocationID.x];
      vec3 pull = vec3(0.0);
      for (int k = 0; k < 16; ++k) {
        vec3 towards = masses[k].xyz - own.position.xyz;
        float closeness = inversesqrt(dot(towards, towards) + 0.05);
        pull += towards * ((0.15 + 0.1 * masses[k].w) * closeness * closeness * closeness);
      }
      own.velocity.xyz += 0.02 * pull;
      own.position.xyz += 0.02 * own.velocity.xyz;
      own.velocity.xyz *= mix(vec3(1.0), vec3(-0.8), greaterThan(abs(own.position.xyz), vec3(1.3)));
      own.position.xyz = clamp(own.position.xyz, -1.3, 1.3);
      particles[gl_GlobalInvocationID.x] = own;
    })"}}};
  Program show_{R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 velocity;
    uniform mat4 clip_from_world;
    out vec3 colour;
    void main() {
      colour = mix(vec3(0.04, 0.1, 0.25), vec3(0.3, 0.15, 0.04), min(0.6 * length(velocity), 1.0));
      gl_Position = clip_from_world * vec4(position, 1.0);
    })",
                "in vec3 colour; out vec4 result; void main() { result = vec4(colour, 1.0); }"};
};

// A Gaussian of 25 taps along each axis, whose texels each work group first loads into shared memory.
class Blur : public Scene {
 public:
  explicit Blur(const Options& options)
      : seed_(options.seed), size_(options.scaled(1920), options.scaled(1080)), target_(size_.x, size_.y) {
    make_vertex_array();
    const std::vector<glm::vec4> colours = random_points(64 * 64, seed_);
    source_ =
        make_texture(2048, [&](glm::vec2 uv) { return 0.5f + 0.5f * colours[int(uv.y * 64) * 64 + int(uv.x * 64)]; });
    halfway_ = make_image(GL_RGBA16F, size_.x, size_.y);
    blurred_ = make_image(GL_RGBA8, size_.x, size_.y);
  }

  const Picture& draw(int frame) override {
    const float angle = view_angle(frame, seed_);
    run(across_, source_, halfway_, GL_RGBA16F, 60.0f + 50.0f * glm::vec3(std::sin(angle), std::cos(angle), 0), size_);
    run(down_, halfway_, blurred_, GL_RGBA8, glm::vec3(0), {size_.y, size_.x});
    target_.begin();
    show_.use();
    glBindTexture(GL_TEXTURE_2D, blurred_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return target_.read(false);
  }

 private:
  static void run(const Program& program, GLuint from, GLuint to, GLenum format, glm::vec3 shift, glm::ivec2 size) {
    std::vector<float> weights;
    for (int tap = -12; tap <= 12; ++tap) weights.push_back(std::exp(float(-tap * tap) / 50));
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.0f);
    for (float& weight : weights) weight /= sum;
    program.use();
    program.set("shift", shift);
    glUniform1fv(program.at("weights"), GLsizei(weights.size()), weights.data());
    glBindTexture(GL_TEXTURE_2D, from);
    glBindImageTexture(0, to, 0, GL_FALSE, 0, GL_WRITE_ONLY, format);
    glDispatchCompute((size.x + 127) / 128, size.y, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
  }

  static Program pass(const std::string& axes) {
    return Program(Program::Stages{{GL_COMPUTE_SHADER, "#define AXES " + axes + R"(
    layout(local_size_x = 128) in;
    const int kRadius = 12;
    uniform sampler2D source;
    layout(binding = 0) writeonly uniform image2D destination;
    uniform float weights[2 * kRadius + 1];
    uniform vec3 shift;
    shared vec4 line[128 + 2 * kRadius];
    vec4 fetch(ivec2 at) {
      return texelFetch(source, clamp(at.AXES + ivec2(shift.xy), ivec2(0), textureSize(source, 0) - 1), 0);
    }
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      int own = int(gl_LocalInvocationID.x);
      line[own] = fetch(at - ivec2(kRadius, 0));
      if (own < 2 * kRadius) line[own + 128] = fetch(at + ivec2(128 - kRadius, 0));
      barrier();
      vec4 sum = vec4(0.0);
      for (int tap = 0; tap <= 2 * kRadius; ++tap) sum += weights[tap] * line[own + tap];
      imageStore(destination, at.AXES, sum);
    })"}});
  }

  int seed_;
  glm::ivec2 size_;
  Target target_;
  GLuint source_, halfway_, blurred_;
  Program across_ = pass("xy"), down_ = pass("yx");
  Program show_{kWholeScreenVertexShader,
                "uniform sampler2D picture; out vec4 result;"
                "void main() { result = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); }"};
};

// A field of a million rocks. A compute shader lists those in sight by their level of detail, for one indirect call.
class Culling : public Scene {
 public:
  explicit Culling(const Options& options) : seed_(options.seed), target_(options.scaled(1280), options.scaled(720)) {
    std::vector<glm::vec4> rocks = random_points(kSide * kSide, seed_);
    for (int index = 0; index < kSide * kSide; ++index) {
      glm::vec4& rock = rocks[index];
      rock = {float(index % kSide - kSide / 2) + 0.1f * rock.x, rock.y,
              float(index / kSide - kSide / 2) + 0.1f * rock.z, 0.28f + 0.1f * rock.w};
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_SHADER_STORAGE_BUFFER, rocks));

    std::vector<glm::vec3> points;
    std::vector<GLuint> indices;
    for (const int rings : {12, 6, 3, 2}) {
      const auto first = GLuint(indices.size());
      commands_.push_back({add_sphere(rings, points, indices), 0, first, 0, GLuint(commands_.size()) * kMostShown});
    }
    make_vertex_array();
    make_buffer(GL_ARRAY_BUFFER, points);
    float_attribute(0, 3, 0, 0);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1,
                     make_buffer(GL_ARRAY_BUFFER, std::vector<glm::vec4>(4 * kMostShown), GL_DYNAMIC_COPY));
    float_attribute(1, 4, 0, 0);
    glVertexAttribDivisor(1, 1);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, make_buffer(GL_DRAW_INDIRECT_BUFFER, commands_, GL_DYNAMIC_DRAW));
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

  const Picture& draw(int frame) override {
    const glm::mat4 clip_from_world = orbit(view_angle(frame, seed_), target_.aspect(), 14.0f, 4.0f);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBufferSubData(GL_DRAW_INDIRECT_BUFFER, 0, commands_.size() * sizeof(Command), commands_.data());
    cull_.use();
    const glm::mat4 rows = glm::transpose(clip_from_world);
    std::vector<glm::vec4> planes;
    for (int side = 0; side < 4; ++side) planes.push_back(rows[3] + (side % 2 ? rows[side / 2] : -rows[side / 2]));
    planes.push_back(rows[3]);
    for (glm::vec4& plane : planes) plane /= glm::length(glm::vec3(plane));
    glUniform4fv(cull_.at("planes"), 5, &planes[0][0]);
    glDispatchCompute(kSide * kSide / 64, 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    target_.begin();
    show_.use();
    show_.set("clip_from_world", clip_from_world);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, GLsizei(commands_.size()), 0);
    return target_.read(false);
  }

 private:
  struct Command {
    GLuint count, instances, first_index, base_vertex, base_instance;
  };
  static constexpr int kSide = 1024;
  static constexpr GLuint kMostShown = 1 << 16;
  int seed_;
  Target target_;
  std::vector<Command> commands_;
  Program cull_{Program::Stages{{GL_COMPUTE_SHADER, R"(
    layout(local_size_x = 64) in;
    struct Command { uint count, instances, first_index, base_vertex, base_instance; };
    layout(std430, binding = 0) readonly buffer Rocks { vec4 rocks[]; };
    layout(std430, binding = 1) writeonly buffer Shown { vec4 shown[]; };
    layout(std430, binding = 2) buffer Commands { Command commands[]; };
    uniform vec4 planes[5];
    void main() {
      vec4 rock = rocks[gl_GlobalInvocationID.x];
      for (int k = 0; k < 5; ++k)
        if (dot(planes[k], vec4(rock.xyz, 1.0)) < -rock.w) return;
      float distance = dot(planes[4], vec4(rock.xyz, 1.0));
      if (distance > 150.0) return;
      int level = int(distance > 15.0) + int(distance > 35.0) + int(distance > 70.0);
      shown[commands[level].base_instance + atomicAdd(commands[level].instances, 1u)] = rock;
    })"}}};
  Program show_{R"(
    layout(location = 0) in vec3 point;
    layout(location = 1) in vec4 rock;
    uniform mat4 clip_from_world;
    out vec3 normal, colour;
    void main() {
      normal = point;
      colour = 0.6 + 0.3 * sin(rock.xzy * vec3(0.2, 0.15, 2.0));
      gl_Position = clip_from_world * vec4(rock.xyz + rock.w * point, 1.0);
    })",
                R"(
    in vec3 normal, colour;
    out vec4 result;
    void main() { result = vec4(colour * (0.3 + 0.7 * max(dot(normalize(normal), vec3(0.48, 0.8, 0.36)), 0.0)), 1.0); })"};
};

// Glass balls in no order. Each pixel collects its fragments in a linked list, which a second pass sorts and blends.
class Glass : public Scene {
 public:
  explicit Glass(const Options& options) : seed_(options.seed), target_(options.scaled(1280), options.scaled(720)) {
    const int width = options.scaled(1280), height = options.scaled(720);
    std::vector<glm::vec3> points;
    std::vector<GLuint> indices;
    index_count_ = add_sphere(12, points, indices);
    make_vertex_array();
    make_buffer(GL_ARRAY_BUFFER, points);
    float_attribute(0, 3, 0, 0);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    make_buffer(GL_ARRAY_BUFFER, random_points(kBalls, seed_));
    float_attribute(1, 4, 0, 0);
    glVertexAttribDivisor(1, 1);

    const GLuint heads = make_image(GL_R32UI, width, height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT,
                    std::vector<GLuint>(width * height).data());
    glBindImageTexture(0, heads, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glBindBufferBase(
        GL_SHADER_STORAGE_BUFFER, 0,
        make_buffer(GL_SHADER_STORAGE_BUFFER, std::vector<glm::uvec3>(6 * width * height), GL_DYNAMIC_COPY));
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0,
                     make_buffer(GL_ATOMIC_COUNTER_BUFFER, std::vector<GLuint>(1), GL_DYNAMIC_DRAW));
  }

  const Picture& draw(int frame) override {
    const GLuint first_node = 1;
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof first_node, &first_node);
    target_.begin();
    collect_.use();
    collect_.set("clip_from_world", orbit(view_angle(frame, seed_), target_.aspect(), 4.2f, 0.8f));
    glDrawElementsInstanced(GL_TRIANGLES, GLsizei(index_count_), GL_UNSIGNED_INT, nullptr, kBalls);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    blend_.use();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return target_.read(false);
  }

 private:
  static constexpr int kBalls = 80;
  int seed_;
  Target target_;
  GLuint index_count_;
  std::string lists_ = R"(
    struct Node { uint colour; float depth; uint next; };
    layout(std430, binding = 0) buffer Nodes { Node nodes[]; };
    layout(r32ui, binding = 0) uniform uimage2D heads;)";
  Program collect_{Program::Stages{{GL_VERTEX_SHADER, R"(
    layout(location = 0) in vec3 point;
    layout(location = 1) in vec4 ball;
    uniform mat4 clip_from_world;
    out vec3 normal, tint;
    void main() {
      normal = point;
      tint = 0.55 + 0.45 * sin(7.0 * ball.wxy);
      gl_Position = clip_from_world * vec4(ball.xyz * vec3(1.7, 1.1, 1.7) + (0.27 + 0.06 * ball.w) * point, 1.0);
    })"},
                                   {GL_FRAGMENT_SHADER, lists_ + R"(
    layout(early_fragment_tests) in;
    layout(binding = 0) uniform atomic_uint next_node;
    in vec3 normal, tint;
    void main() {
      uint node = atomicCounterIncrement(next_node);
      if (node >= uint(nodes.length())) return;
      vec3 colour = tint * (0.4 + 0.6 * abs(dot(normalize(normal), vec3(0.48, 0.8, 0.36))));
      nodes[node] = Node(packUnorm4x8(vec4(colour, 0.35)), gl_FragCoord.z, imageAtomicExchange(heads, ivec2(gl_FragCoord.xy), node));
    })"}}};
  Program blend_{Program::Stages{{GL_VERTEX_SHADER, kWholeScreenVertexShader}, {GL_FRAGMENT_SHADER, lists_ + R"(
    out vec4 result;
    void main() {
      uint colours[32];
      float depths[32];
      int count = 0;
      for (uint node = imageLoad(heads, ivec2(gl_FragCoord.xy)).x; node != 0u && count < 32; ++count) {
        Node fragment = nodes[node];
        int at = count;
        for (; at > 0 && depths[at - 1] < fragment.depth; --at) {
          depths[at] = depths[at - 1];
          colours[at] = colours[at - 1];
        }
        depths[at] = fragment.depth;
        colours[at] = fragment.colour;
        node = fragment.next;
      }
      imageStore(heads, ivec2(gl_FragCoord.xy), uvec4(0u));
      vec3 colour = vec3(0.55, 0.66, 0.8);
      for (int at = 0; at < count; ++at) {
        vec4 layer = unpackUnorm4x8(colours[at]);
        colour = mix(colour, layer.rgb, layer.a);
      }
      result = vec4(colour, 1.0);
    })"}}};
};

}  // namespace

Catalogue gl4_scenes() {
  return {{"hills", prepare<Hills>},
          {"particles", prepare<Particles>},
          {"blur", prepare<Blur>},
          {"culling", prepare<Culling>},
          {"glass", prepare<Glass>}};
}
