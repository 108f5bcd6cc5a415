#include "cpu/serving/diversity.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace kgtrail {

std::vector<size_t> pick_diverse(const Catalogue& catalogue, Ids ranked, size_t k, float diversity) {
  struct Value {
    std::vector<size_t> holders;  // places in `ranked`
    float picks = 0;
  };
  std::unordered_map<uint32_t, Value> values;
  for (size_t place = 0; place < ranked.size(); ++place) {
    for (const uint32_t node : catalogue.facts.neighbours(ranked[place]))
      values[node].holders.push_back(place);
  }

  // A course's repeat is that of its worst value: how many picks hold it, times its rarity squared, so that
  // a language or a level hardly counts.
  const float log_courses = std::log(catalogue.courses() + 1.0f);
  std::vector<float> repeat(ranked.size());
  std::vector<bool> picked(ranked.size());
  const auto cost = [&](size_t place) {
    return (1 - diversity) * place / ranked.size() + diversity * repeat[place];
  };
  std::vector<size_t> places;
  while (places.size() < std::min(k, ranked.size())) {
    size_t best = std::find(picked.begin(), picked.end(), false) - picked.begin();
    for (size_t place = best + 1; place < ranked.size(); ++place) {
      if (!picked[place] && cost(place) < cost(best)) best = place;
    }
    picked[best] = true;
    places.push_back(best);
    for (const uint32_t node : catalogue.facts.neighbours(ranked[best])) {
      Value& value = values[node];
      const float rarity = 1 - std::log(catalogue.facts.degree(node) + 1.0f) / log_courses;
      const float weight = ++value.picks * rarity * rarity;
      for (const size_t holder : value.holders) repeat[holder] = std::max(repeat[holder], weight);
    }
  }
  return places;
}

}  // namespace kgtrail
