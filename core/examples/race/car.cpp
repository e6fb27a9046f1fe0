#include "car.h"

#include <algorithm>
#include <glm/geometric.hpp>

#include "level.h"

namespace race {
namespace {

constexpr float kMass = 900;
constexpr float kWheelRadius = 0.4f;
constexpr float kSuspensionLength = 0.5f;
constexpr float kRideHeight = 0.8f;  // of the centre, with the car's weight on its springs
constexpr int kWheels = 4;           // the front two come first

}  // namespace

Car::Car(btDynamicsWorld& physics) : physics_(physics) {
  btVector3 inertia;
  shape_.calculateLocalInertia(kMass, inertia);
  body_.setMassProps(kMass, inertia);
  body_.setDamping(0, 0.5f);
  body_.setActivationState(DISABLE_DEACTIVATION);
  physics_.addRigidBody(&body_, kCars, btBroadphaseProxy::AllFilter);

  btRaycastVehicle::btVehicleTuning springs;
  springs.m_suspensionStiffness = 25;
  springs.m_suspensionCompression = 3;
  springs.m_suspensionDamping = 3;
  springs.m_maxSuspensionForce = 40'000;
  springs.m_frictionSlip = 1.6f;
  vehicle_.setCoordinateSystem(2, 1, 0);
  for (const float x : {1.3f, -1.3f}) {
    for (const float z : {0.8f, -0.8f}) {
      vehicle_.addWheel({x, 0, z}, {0, -1, 0}, {0, 0, 1}, kSuspensionLength, kWheelRadius, springs,
                        x > 0);
    }
  }
  physics_.addAction(&vehicle_);
}

Car::~Car() {
  physics_.removeAction(&vehicle_);
  physics_.removeRigidBody(&body_);
}

void Car::drive(float steering, float throttle) {
  for (int wheel = 0; wheel < kWheels; ++wheel) {
    vehicle_.setSteeringValue(wheel < 2 ? 0.5f * steering : 0, wheel);
    vehicle_.applyEngineForce(1600 * std::max(throttle, 0.0f), wheel);
    vehicle_.setBrake(20 * std::max(-throttle, 0.0f), wheel);
  }
}

void Car::take_damage() {
  constexpr float kHarmless = 5, kFatal = 20;  // a change of speed within one step, in m/s
  const float jolt = (body_.getLinearVelocity() - last_velocity_).length();
  if (jolt > kHarmless) damage_ += jolt / kFatal;
  last_velocity_ = body_.getLinearVelocity();
}

fuel::VehicleState Car::state(const RayWorld& world) const {
  const btTransform& pose = body_.getWorldTransform();
  fuel::VehicleState state{.position = to_glm(pose.getOrigin()),
                           .forward = glm::normalize(to_glm(pose.getBasis().getColumn(0))),
                           .up = glm::normalize(to_glm(pose.getBasis().getColumn(1))),
                           .velocity = to_glm(body_.getLinearVelocity()),
                           .damage = damage_};
  // The wheels' own normals will not do: the rules need the ground's in the air and upside down
  // too.
  if (const std::optional<Ground> ground = world.ground_below(state.position))
    state.normal = ground->normal;
  // Core saves any level spot, also one from which no road leads back. Calling it steep stops that.
  state.steepness = Level::is_off_the_track(state.position) ? 0 : state.normal.y;
  state.underwater = std::max(kWaterLevel - state.position.y, 0.0f);
  // Not m_isInContact, which Bullet clears when a game updates a wheel's transform to draw it.
  int wheels_down = 0;
  for (int wheel = 0; wheel < kWheels; ++wheel)
    wheels_down += vehicle_.getWheelInfo(wheel).m_raycastInfo.m_groundObject != nullptr ? 1 : 0;
  state.on_ground = wheels_down > 0;
  state.all_wheels_down = wheels_down == kWheels;
  return state;
}

// A place that was saved ahead of the car may lie above the ground, and the slope there may not be
// the heading's. So the ground decides the height and the tilt.
void Car::place(glm::vec3 at, glm::vec3 heading, const RayWorld& world) {
  const Ground ground = world.ground_below(at).value_or(Ground{at, {0, 1, 0}});
  const glm::vec3 up = ground.normal;
  const glm::vec3 side = glm::normalize(glm::cross(heading, up));
  const btMatrix3x3 axes(to_bullet(glm::cross(up, side)), to_bullet(up), to_bullet(side));
  const glm::vec3 centre = ground.point + glm::vec3(0, kRideHeight / up.y, 0);

  // The velocities come first, since Bullet copies them along with the transform.
  last_velocity_.setZero();
  body_.setLinearVelocity(last_velocity_);
  body_.setAngularVelocity(last_velocity_);
  body_.setCenterOfMassTransform(btTransform(axes.transpose(), to_bullet(centre)));
  // Contacts from the old place would push it about at the new one.
  physics_.getPairCache()->cleanProxyFromPairs(body_.getBroadphaseHandle(),
                                               physics_.getDispatcher());
  physics_.updateSingleAabb(&body_);
  vehicle_.resetSuspension();
  damage_ = 0;
}

bool Car::is_inside_a_wall_or_a_car() { return overlaps(physics_, body_, kWalls | kCars); }

}  // namespace race
