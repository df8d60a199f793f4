// Uses much of the C++ library, so that clang makes some hundreds of real functions of it.
#include <algorithm>
#include <cstdio>
#include <list>
#include <numeric>
#include <set>
#include <string>
#include <vector>

static unsigned state = 7;

static unsigned below(unsigned bound) {
  state = state * 1103515245 + 12345;
  return (state >> 16) % bound;
}

int main() {
  std::list<int> queue;
  std::multiset<int> residues;
  std::vector<std::string> words;
  for (int round = 0; round < 200; round++) {
    int value = below(200);
    queue.push_back(value);
    residues.insert(value % 50);
    words.insert(words.begin() + below(words.size() + 1), std::string(value % 23, 'a' + value % 26));
  }
  queue.unique();
  residues.erase(7);
  words.erase(std::unique(words.begin(), words.end()), words.end());

  std::vector<int> numbers(queue.begin(), queue.end());
  std::partial_sort(numbers.begin(), numbers.begin() + 30, numbers.end());
  std::printf("%d %zu %zu\n", std::accumulate(numbers.begin(), numbers.end(), 0), residues.size(), words.size());
}
