// What a catalogue's numbers stand for.
#pragma once

#include <algorithm>

#include "core/texts.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

struct Vocabulary {
  struct Type {
    std::string name;
    uint32_t first;
    Texts ids;
  };
  struct Relation {
    std::string name;
    bool reversed = false;  // it runs against the direction of its fact
  };

  Texts learners, names;
  std::vector<Type> types;
  std::vector<Relation> relations;  // those of paths.h, and then those of Catalogue::facts

  const Type& type(uint32_t node) const {
    return std::ranges::upper_bound(types, node, {}, &Type::first)[-1];
  }
  const Relation& relation(uint32_t number) const { return relations[number - kFirstRelation]; }
  std::string_view id(uint32_t node) const { return type(node).ids[node - type(node).first]; }
  // A course's name; otherwise, or if it has none, the id.
  std::string_view name(uint32_t node) const {
    return node < names.size() && !names[node].empty() ? names[node] : id(node);
  }
};

}  // namespace kgtrail
