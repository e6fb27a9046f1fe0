// The world's answers for a vector of vehicles. `ahead` is 0 for a tick's near point and 1 for its
// far one. Both classes return those of the `wanted` lanes whose point is free to save. Outside the
// `needed` lanes, the result of free_here() and the `ground_y` of free_ahead() do not matter.

/// The answers that Frame::survey() stored.
struct SampledWorld {
  FromColumns input;

  [[nodiscard]] HWY_INLINE Mask free_here(Mask wanted, const Vec3s&, Mask /*needed*/) const {
    return and_not(wanted, input.has(Frame::kHereBlocked));
  }
  HWY_INLINE Mask free_ahead(Mask wanted, std::size_t ahead, const Vec3s& /*point*/,
                             Floats& ground_y, Mask /*needed*/) const {
    // The far column and the far flag each follow the near one.
    ground_y = input[Frame::kNearGroundY + ahead];
    return and_not(wanted, input.has(unsigned{Frame::kNearBlocked} << ahead));
  }
};

/// Asks the World itself, and only what can change the result. Call free_here() first.
class LiveWorld {
 public:
  explicit LiveWorld(const World& world) : world_(world) {}

  HWY_INLINE Mask free_here(Mask wanted, const Vec3s& here, Mask needed) {
    store(here_, 0, here);
    return lanes_where(wanted && needed, [&](std::size_t lane) {
      return exists(lane) && !world_.is_colliding(here_.get(lane), here_.get(lane));
    });
  }

  HWY_INLINE Mask free_ahead(Mask wanted, std::size_t /*ahead*/, const Vec3s& point,
                             Floats& ground_y, Mask needed) {
    Positions points;
    store(points, 0, point);
    Lanes<float> ground{};
    const Mask free = lanes_where(wanted, [&, needs_ground = bits_of(needed)](std::size_t lane) {
      const glm::vec3 at = points.get(lane);
      if (!exists(lane) || world_.is_water(at) || world_.is_colliding(here_.get(lane), at))
        return false;
      if ((needs_ground >> lane & 1U) != 0) ground[lane] = world_.ground_y(at);
      return true;
    });
    ground_y = load(ground[0]);
    return free;
  }

 private:
  static HWY_INLINE Mask lanes_where(Mask among, const auto& holds) {
    std::uint64_t found = 0;
    for_each_bit(bits_of(among), [&](std::size_t i) { found |= std::uint64_t{holds(i)} << i; });
    return mask_of(found);
  }

  bool exists(std::size_t lane) {
    if (!exists_[lane].has_value()) exists_[lane] = world_.exists(here_.get(lane));
    return *exists_[lane];
  }

  Positions here_;
  const World& world_;
  std::array<std::optional<bool>, kLanes> exists_;
};
