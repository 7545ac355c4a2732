#include <topcut/topcut.hpp>

#include <iostream>

int main() {
  // Arm i is a coin that lands heads i times in 100.
  auto arms = topcut::function_arms(100, [](topcut::pull pull) { return pull.seed % 100 < pull.arm; });
  auto result =
      topcut::run(arms, {.top = 3, .confidence = 0.95, .seed = 1, .rewards = topcut::rewards::binary()});
  for (std::size_t arm : result.answer)
    std::cout << "arm " << arm << '\n';
}
