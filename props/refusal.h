#pragma once
#include <gtest/gtest.h>

#include "harness/io/text.h"

namespace respawn {

/// Whether `read` throws an InputError whose message has `words` in it.
template <class Read>
testing::AssertionResult refuses(const Read& read, const std::string& words) {
  try {
    read();
  } catch (const InputError& error) {
    if (std::string(error.what()).find(words) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "wanted '" << words << "' in: " << error.what();
  }
  return testing::AssertionFailure() << "accepted, though it should say: " << words;
}

}  // namespace respawn
