// The world's answers for a vector of vehicles. `ahead` is 0 for a tick's near point and 1 for its
// far one.

/// As a Frame's survey left them.
struct Surveyed {
  FromColumns input;

  [[nodiscard]] HWY_INLINE Mask free_here(Mask asking, const Vec3s& /*here*/) const {
    return unless(input.has(Frame::kHereBlocked), asking);
  }
  HWY_INLINE Mask free_ahead(Mask asking, std::size_t ahead, const Vec3s& /*point*/,
                             Floats& ground_y) const {
    ground_y = input[Frame::kNearGroundY + ahead];
    return unless(input.has(unsigned{Frame::kNearBlocked} << ahead), asking);
  }
};

/// From the World itself, which is not asked about a point that is already ruled out.
class Asked {
 public:
  explicit Asked(const World& world) : world_(world) {}

  HWY_INLINE Mask free_here(Mask asking, const Vec3s& here) {
    store(here_, 0, here);
    std::uint64_t free = 0;
    for (std::uint64_t left = bits_of(asking); left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const glm::vec3 at = here_.get(lane);
      if (!world_.exists(at)) continue;
      exists_ |= std::uint64_t{1} << lane;
      free |= std::uint64_t{!world_.is_colliding(at, at)} << lane;
    }
    return mask_of(free);
  }

  HWY_INLINE Mask free_ahead(Mask asking, std::size_t /*ahead*/, const Vec3s& point,
                             Floats& ground_y) {
    Places points;
    store(points, 0, point);
    std::uint64_t free = 0;
    for (std::uint64_t left = bits_of(asking) & exists_; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      const glm::vec3 at = points.get(lane);
      if (world_.is_water(at) || world_.is_colliding(here_.get(lane), at)) continue;
      free |= std::uint64_t{1} << lane;
      points.y[lane] = world_.ground_y(at);
    }
    ground_y = load(points.y[0]);
    return mask_of(free);
  }

 private:
  Places here_;
  const World& world_;
  std::uint64_t exists_ = 0;
};
