#pragma once
#include <cstddef>
#include <memory>
#include <new>

/// Storage behind the public classes. Nothing in `detail` is a stable interface.
namespace respawn::fuel::detail {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kMaxLanes = 16;

/// Zeroed arrays of equal length in one allocation, each padded to whole vectors.
template <class T>
class Columns {
 public:
  Columns(std::size_t columns, std::size_t rows)
      : stride_(stride_for(rows)),
        data_(static_cast<T*>(::operator new(columns * stride_ * sizeof(T), kAlignment))) {
    std::uninitialized_value_construct_n(data_.get(), columns * stride_);
  }

  T* operator[](std::size_t column) { return data_.get() + column * stride_; }
  const T* operator[](std::size_t column) const { return data_.get() + column * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  static constexpr std::align_val_t kAlignment{kCacheLine};
  struct Free {
    void operator()(T* data) const { ::operator delete(data, kAlignment); }
  };

  // An odd number of vectors, so that one row of all columns spreads over the cache's sets.
  static std::size_t stride_for(std::size_t rows) {
    return (((rows + kMaxLanes - 1) / kMaxLanes) | 1U) * kMaxLanes;
  }

  std::size_t stride_;
  std::unique_ptr<T, Free> data_;
};

}  // namespace respawn::fuel::detail
