// Follows draw.inl. A work group takes a tile.

kernel void draw_tiles(uint width, uint height, uint tiles_across, global float* picture,
                       ulong picture_first) {
  const uint tile = get_group_id(0);
  for (uint first = get_local_id(0) * LANES; first < TILE_WIDTH * TILE_HEIGHT;
       first += GROUP_SIZE * LANES) {
    draw_pixels(tile % tiles_across * TILE_WIDTH, tile / tiles_across * TILE_HEIGHT, first, width,
                height, picture + picture_first);
  }
}
