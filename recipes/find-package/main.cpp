// Optimises the module that its argument names, and prints the sizes.

#include <fstream>
#include <iostream>
#include <spirv-tools/optimizer.hpp>

int main(int count, char** arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "", std::ios::binary);
  std::vector<uint32_t> words, smaller;
  for (uint32_t word; file.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.SetMessageConsumer([](auto, auto, auto, const char* text) { std::cerr << text << "\n"; });
  optimizer.RegisterPerformancePasses();
  if (!optimizer.Run(words.data(), words.size(), &smaller)) return 1;
  std::cout << words.size() << " words became " << smaller.size() << "\n";
}
