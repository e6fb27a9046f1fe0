// The world's answers for a vector of vehicles. `ahead` is 0 for a tick's near point and 1 for its
// far one. Both classes return those of the `wanted` lanes whose point is free to save.

/// The answers that Frame::survey() stored.
struct SampledWorld {
  FromColumns input;

  [[nodiscard]] HWY_INLINE Mask free_here(Mask wanted, const Vec3s& /*here*/) const {
    return and_not(wanted, input.has(Frame::kHereBlocked));
  }
  HWY_INLINE Mask free_ahead(Mask wanted, std::size_t ahead, const Vec3s& /*point*/,
                             Floats& ground_y) const {
    // The far column and the far flag each follow the near one.
    ground_y = input[Frame::kNearGroundY + ahead];
    return and_not(wanted, input.has(unsigned{Frame::kNearBlocked} << ahead));
  }
};

/// Asks the World itself, and only about the wanted lanes. Call free_here() first.
class LiveWorld {
 public:
  explicit LiveWorld(const World& world) : world_(world) {}

  HWY_INLINE Mask free_here(Mask wanted, const Vec3s& here) {
    store(here_, 0, here);
    std::uint64_t free = 0;
    for (std::uint64_t remaining = bits_of(wanted); remaining != 0; remaining &= remaining - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(remaining));
      const glm::vec3 at = here_.get(lane);
      if (!world_.exists(at)) continue;
      exists_ |= std::uint64_t{1} << lane;
      free |= std::uint64_t{!world_.is_colliding(at, at)} << lane;
    }
    return mask_of(free);
  }

  HWY_INLINE Mask free_ahead(Mask wanted, std::size_t /*ahead*/, const Vec3s& point,
                             Floats& ground_y) {
    Positions points;
    store(points, 0, point);
    std::uint64_t free = 0;
    for (std::uint64_t remaining = bits_of(wanted) & exists_; remaining != 0;
         remaining &= remaining - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(remaining));
      const glm::vec3 at = points.get(lane);
      if (world_.is_water(at) || world_.is_colliding(here_.get(lane), at)) continue;
      free |= std::uint64_t{1} << lane;
      // The point has been used, so its y can hold the answer. Only free lanes get one.
      points.y[lane] = world_.ground_y(at);
    }
    ground_y = load(points.y[0]);
    return mask_of(free);
  }

 private:
  Positions here_;
  const World& world_;
  std::uint64_t exists_ = 0;  // a bit for each lane whose vehicle is where the world exists
};
