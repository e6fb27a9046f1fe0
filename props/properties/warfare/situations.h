#pragma once
#include "harness/warfare/system.h"
#include "props/properties/combinators.h"

namespace respawn::warfare {

struct WrittenSituation : Situation {
  std::string text;
};

rc::Gen<WrittenSituation> situations(Kind kind);

inline void showValue(const WrittenSituation& situation, std::ostream& out) {
  out << situation.text;
}

}  // namespace respawn::warfare
