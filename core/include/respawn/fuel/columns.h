#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>

/// Storage behind the public classes. Nothing in `detail` is a stable interface.
namespace respawn::fuel::detail {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::size_t kMaxLanes = 16;

struct ColumnMemory {
  ColumnMemory(std::size_t columns, std::uint64_t rows, std::size_t item_bytes);

  struct Free {
    std::size_t bytes;
    void operator()(void* block) const;
  };

  std::size_t stride;  ///< Items from the start of one column to the next.
  std::unique_ptr<void, Free> data;
};

/// Zeroed arrays of equal length in one allocation, each padded to whole vectors.
template <class T>
class Columns {
 public:
  Columns(std::size_t columns, std::uint64_t rows) : memory_(columns, rows, sizeof(T)) {}

  T* operator[](std::size_t i) const { return static_cast<T*>(memory_.data.get()) + i * stride(); }
  [[nodiscard]] std::size_t stride() const { return memory_.stride; }

 private:
  ColumnMemory memory_;
};

}  // namespace respawn::fuel::detail
