// All that the compiler has learnt of one module, as the driver hands it over.
#pragma once

#include "advice/observations.h"
#include "advice/vector_remarks.h"

namespace pyxc::advice {

struct Compiled {
  const SourceManager& sources;
  FileId file;
  const checked::Module& checked;
  const Observations& observations;
  const Remarks& remarks;
  std::vector<CodeLine> code;
  std::vector<CodeLine> device_code;
  VectorRemarks vectors;
};

}  // namespace pyxc::advice
