kernel void write_mark(global uint* marks, ulong first, uint mark) { marks[first] = mark; }
