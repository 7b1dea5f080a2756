// Times OGRE's RibbonTrail on the benchmarks' headline fleet, with no window and no GPU:
//
//     c++ -O2 benches/engines/ogre.cpp $(pkg-config --cflags --libs OGRE) -o target/ogre && target/ogre
//
// A frame moves each chain's head, fades it, and writes its camera-facing vertices, with colours and UVs, and its indices.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <vector>

#include <Ogre.h>
#include <OgreDefaultHardwareBufferManager.h>

namespace {

// As in benches/src/motion.rs and case.rs.
constexpr size_t TRAILS = 10000;
constexpr size_t SEGMENTS = 32;
constexpr float FPS = 60;
constexpr float LIFETIME = 2 * (SEGMENTS - 1) / FPS;
constexpr float WIDTH = 0.5f;
constexpr float MEAN_SPEED = 11.75f;
constexpr int SAMPLES = 10;
constexpr int FRAMES_IN_A_SAMPLE = 10;

// It skips the scene graph's listeners, whose search for a node's chain grows with the fleet.
struct Fleet : Ogre::RibbonTrail {
    Fleet(const Ogre::String &name, size_t chains) : RibbonTrail(name, SEGMENTS + 1, chains) {}
    using RibbonTrail::resetTrail;
    using RibbonTrail::updateTrail;

    size_t build(Ogre::Camera *camera) {
        updateIndexBuffer();
        updateVertexBuffer(camera);
        return mIndexData->indexCount / 6;
    }
};

// Its indices have 16 bits, so one object holds no more chains than this.
constexpr size_t CHAINS = 500;

struct Pilot {
    Ogre::SceneNode *node;
    float heading, mean_turn, swing, swing_phase, swing_rate, speed;

    void advance() {
        swing_phase += swing_rate / FPS;
        heading += (mean_turn + swing * std::cos(swing_phase)) / FPS;
        node->translate(Ogre::Vector3(std::cos(heading), std::sin(heading), 0) * (speed / FPS));
        node->_update(false, false);
    }
};

}  // namespace

int main() {
    Ogre::LogManager logs;
    logs.createLog("", true, false, true);
    // It is never shut down, since that would come after the buffers' manager has gone.
    auto *root = new Ogre::Root("", "", "");
    new Ogre::DefaultHardwareBufferManager;
    new Ogre::ControllerManager;
    Ogre::MaterialManager::getSingleton().initialise();
    Ogre::SceneManager *scene = root->createSceneManager();
    Ogre::Camera *camera = scene->createCamera("camera");
    scene->getRootSceneNode()->createChildSceneNode(Ogre::Vector3(40, -150, 400))->attachObject(camera);

    std::mt19937 chance(1);
    auto within = [&](float min, float max) { return std::uniform_real_distribution<float>(min, max)(chance); };
    std::vector<Fleet *> fleets;
    std::vector<Pilot> pilots;
    for (size_t trail = 0; trail < TRAILS; trail++) {
        if (trail % CHAINS == 0) {
            fleets.push_back(new Fleet(std::to_string(trail), CHAINS));
            fleets.back()->setTrailLength(MEAN_SPEED * LIFETIME);
            scene->getRootSceneNode()->attachObject(fleets.back());
        }
        Ogre::SceneNode *node = scene->getRootSceneNode()->createChildSceneNode(Ogre::Vector3(within(-100, 100), within(-100, 100), 0));
        float mean_turn = within(0.5f, 2) * (chance() % 2 ? 1.0f : -1.0f);
        pilots.push_back({node, within(0, 6.283f), mean_turn, within(0.5f, 2.5f), within(0, 6.283f), within(2.5f, 6), within(10.5f, 13)});
        fleets.back()->setInitialWidth(trail % CHAINS, WIDTH);
        fleets.back()->setInitialColour(trail % CHAINS, 1, 0.75f, 0.38f, 1);
        fleets.back()->setColourChange(trail % CHAINS, Ogre::ColourValue(0, 0.5f, 0.38f, 1) / LIFETIME);
        fleets.back()->resetTrail(trail % CHAINS, node);
    }

    size_t quads = 0;
    auto time_frame = [&] {
        std::for_each(pilots.begin(), pilots.end(), [](Pilot &pilot) { pilot.advance(); });
        auto start = std::chrono::steady_clock::now();
        quads = 0;
        for (size_t fleet = 0; fleet < fleets.size(); fleet++) {
            for (size_t chain = 0; chain < CHAINS; chain++) fleets[fleet]->updateTrail(chain, pilots[fleet * CHAINS + chain].node);
            fleets[fleet]->_timeUpdate(1 / FPS);
            quads += fleets[fleet]->build(camera);
        }
        return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    };
    for (size_t frame = 0; frame < 3 * SEGMENTS; frame++) time_frame();
    if (quads != TRAILS * SEGMENTS) {
        std::fprintf(stderr, "it draws %zu quads, and does not fill its budget\n", quads);
        return 1;
    }
    std::vector<double> samples(SAMPLES);
    for (double &sample : samples) {
        for (int frame = 0; frame < FRAMES_IN_A_SAMPLE; frame++) sample += time_frame() / (FRAMES_IN_A_SAMPLE * TRAILS);
    }
    std::sort(samples.begin(), samples.end());
    std::printf("%.0f ns a trail (%.0f to %.0f)\n", (samples[SAMPLES / 2 - 1] + samples[SAMPLES / 2]) / 2, samples[1], samples[SAMPLES - 2]);
    return 0;
}
