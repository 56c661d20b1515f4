kernel void follow_chain(global const uint* chain, ulong chain_first, global uint* place,
                         ulong place_first, global uint* trail, ulong trail_first, uint loads) {
  chain += chain_first;
  uint word = place[place_first];
  uint sum = 0;
  trail[trail_first] = word;
  for (uint load = 0; load < loads; ++load) {
    word = chain[word];
    sum += word;
  }
  place[place_first] = word;
  trail[trail_first + 1] = word;
  trail[trail_first + 2] = sum;
}
